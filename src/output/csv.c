/* Writes CSV tables from JSON, whose numbers are the same in every locale. */
#include "output/csv.h"

#include "base/file.h"
#include "base/printable.h"

#include <string.h>

static void write_item(FILE *stream, const json_t *item)
{
    if (json_is_string(item))
        fputs(json_string_value(item), stream);
    else if (!json_is_null(item))
        json_dumpf(item, stream, JSON_ENCODE_ANY | JSON_REAL_PRECISION(10));
}

static void write_row(FILE *stream, json_t *row, bool is_heading)
{
    const char *key, *separator = "";
    json_t *value;
    json_object_foreach(row, key, value)
    {
        fprintf(stream, "%s%s", separator, is_heading ? key : "");
        separator = ",";
        if (!is_heading && !json_is_array(value))
            write_item(stream, value);
        for (size_t i = 0; !is_heading && i < json_array_size(value); i++) {
            fputs(i ? " " : "", stream);
            write_item(stream, json_array_get(value, i));
        }
    }
    fputc('\n', stream);
}

static vf_status write_table(vf_context *context, FILE *stream, void *rows)
{
    (void)context;
    write_row(stream, json_array_get(rows, 0), true);
    for (size_t i = 0; i < json_array_size(rows); i++)
        write_row(stream, json_array_get(rows, i), false);
    return VF_OK;
}

vf_status vf_csv_save(vf_context *context, const char *path, const json_t *rows)
{
    return rows ? vf_file_write(context, path, write_table, (void *)rows)
                : VF_FAIL(context, VF_NO_MEMORY, "not enough memory to write %s", path);
}

/* Writes all the texts into one cell. A spreadsheet would run a cell that starts like a formula, so
 * it gets an apostrophe first. */
void vf_csv_write_texts(FILE *table, const char *const *texts, size_t count)
{
    if (count == 0)
        return;
    const char first = texts[0][strspn(texts[0], " ")];
    fputs(first && strchr("=+-@", first) ? "\"'" : "\"", table);
    for (size_t i = 0; i < count; i++) {
        fputs(i ? " | " : "", table);
        for (const char *text = texts[i]; *text;) {
            if (*text == '"')
                fputc('"', table);
            fputs(vf_printable_next(&text).text, table);
        }
    }
    fputc('"', table);
}
