/* What the writers of JSON share. docs/json.md lists the keys; a released key is never removed or
 * changed. */
#include "output/json.h"

#include "base/file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SCHEMA = 1 };

json_t *vf_json_number(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

/* File and device names need not be UTF-8. Those that are not keep their ASCII. */
json_t *vf_json_text(const char *value)
{
    if (!value)
        return json_null();
    json_t *string = json_string(value);
    char *ascii = string ? NULL : strdup(value);
    for (char *c = ascii; c && *c; c++)
        if (*c & 0x80)
            *c = '?';
    if (ascii)
        string = json_string(ascii);
    free(ascii);
    return string;
}

json_t *vf_json_size(const int64_t size[3])
{
    return json_pack("[III]", (json_int_t)size[0], (json_int_t)size[1], (json_int_t)size[2]);
}

json_t *vf_json_document(void)
{
    return json_pack("{si ss}", "schema", SCHEMA, "version", vf_version());
}

char *vf_json_finish(json_t *document)
{
    char *dump = document ? json_dumps(document, JSON_INDENT(2) | JSON_REAL_PRECISION(15)) : NULL;
    json_decref(document);
    return dump;
}

void vf_json_free(char *json)
{
    free(json);
}

json_t *vf_json_ranges(const vf_value_range *ranges, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        list = vf_json_followed_by(
            list, json_pack("[oo]", vf_json_number(ranges[i].low), vf_json_number(ranges[i].high)));
    return list;
}

static vf_status write_line(vf_context *context, FILE *stream, void *text)
{
    (void)context;
    fprintf(stream, "%s\n", (const char *)text);
    return VF_OK;
}

vf_status vf_json_save(vf_context *context, const char *path, char *text)
{
    const vf_status status =
        text ? vf_file_write(context, path, write_line, text)
             : VF_FAIL(context, VF_NO_MEMORY, "not enough memory to write %s", path);
    free(text);
    return status;
}
