/* What the writers of JSON share. docs/json.md lists the keys; a released key is never removed or
 * changed. */
#include "output/json.h"

#include "base/file.h"
#include "base/printable.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SCHEMA = 1 };

json_t *vf_json_number(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

/* JSON has its own escapes for ASCII's control characters, so a name keeps those. */
json_t *vf_json_text(const char *value)
{
    if (!value)
        return json_null();
    char *shown = malloc(4 * strlen(value) + 1), *end = shown;
    if (!shown)
        return NULL;
    while (*value)
        if ((unsigned char)*value < ' ')
            *end++ = *value++;
        else
            end = stpcpy(end, vf_printable_next(&value).text);
    json_t *string = json_stringn(shown, (size_t)(end - shown));
    free(shown);
    return string;
}

json_t *vf_json_size(const int64_t size[3])
{
    return json_pack("[III]", (json_int_t)size[0], (json_int_t)size[1], (json_int_t)size[2]);
}

json_t *vf_json_crop(const vf_crop *crop)
{
    json_t *ranges = json_array();
    for (int i = 0; i < 3; i++)
        ranges = vf_json_followed_by(
            ranges, json_pack("[II]", (json_int_t)crop->begin[i], (json_int_t)crop->end[i]));
    return ranges;
}

json_t *vf_json_numbers(const double *first, size_t count, size_t stride)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        list = vf_json_followed_by(list, vf_json_number(first[i * stride]));
    return list;
}

json_t *vf_json_texts(const char *const *texts, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        list = vf_json_followed_by(list, vf_json_text(texts[i]));
    return list;
}

const char *vf_json_axis_key(int axis)
{
    static const char *const keys[] = {"x", "y", "z"};
    return keys[axis];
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

json_t *vf_json_cylinder(const vf_cylinder *cylinder)
{
    return cylinder->axis
               ? json_pack("{ss so sf}", "axis", vf_json_axis_key(cylinder->axis - 'x'), "centre",
                           vf_json_numbers(cylinder->centre, 2, 1), "radius", cylinder->radius)
               : json_null();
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

double vf_json_get_number(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

const char *vf_json_get_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}
