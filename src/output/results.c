/* A result as JSON, from a table with a row for each key. */
#include "output/results.h"

#include <string.h>

json_t *vf_result_bool(const void *value)
{
    return json_boolean(*(const bool *)value);
}

json_t *vf_result_int(const void *value)
{
    return json_integer(*(const int *)value);
}

json_t *vf_result_int64(const void *value)
{
    return json_integer(*(const int64_t *)value);
}

json_t *vf_result_uint64(const void *value)
{
    return json_integer((json_int_t)((const uint64_t *)value)[0]);
}

json_t *vf_result_double(const void *value)
{
    return vf_json_number(*(const double *)value);
}

json_t *vf_result_text(const void *value)
{
    return vf_json_text(*(const char *const *)value);
}

json_t *vf_result_size(const void *value)
{
    return vf_json_size(value);
}

json_t *vf_result_point(const void *value)
{
    return vf_json_numbers(value, 3, 1);
}

json_t *vf_result_crop(const void *value)
{
    return vf_json_crop(value);
}

json_t *vf_result_precision(const void *value)
{
    return vf_json_text(vf_precision_name(*(const vf_precision *)value));
}

json_t *vf_result_voxel_type(const void *value)
{
    return vf_json_text(vf_voxel_type_name(*(const vf_voxel_type *)value));
}

json_t *vf_result_tensor(const void *value)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < 3; i++)
        rows = vf_json_followed_by(rows, vf_json_numbers((const double *)value + 3 * i, 3, 1));
    return rows;
}

/* The recursion is as deep as the tables are nested, and those are constant. */
// NOLINTNEXTLINE(misc-no-recursion)
json_t *vf_results_add(json_t *object, const vf_result_row *rows, const void *record)
{
    for (const vf_result_row *row = rows; row->write || row->rows; row++) {
        if (row->only_if && !row->only_if(record))
            continue;
        json_t *value = row->null_unless && !row->null_unless(record) ? json_null()
                        : row->write ? row->write((const char *)record + row->offset)
                                     : vf_results_add(json_object(), row->rows, record);
        object = row->key ? vf_json_with(object, row->key, value) : vf_json_merged(object, value);
    }
    return object;
}

json_t *vf_results_object(const vf_result_row *rows, const void *record)
{
    return vf_results_add(json_object(), rows, record);
}

json_t *vf_results_list(const vf_result_row *rows, const void *records, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        list =
            vf_json_followed_by(list, vf_results_object(rows, ((const void *const *)records)[i]));
    return list;
}

json_t *vf_results_axes(const vf_result_row *rows, const void *records)
{
    json_t *axes = json_object();
    for (int axis = 0; axis < 3; axis++) {
        const void *record = NULL;
        memcpy((void *)&record, (const char *)records + axis * sizeof record, sizeof record);
        if (record)
            axes = vf_json_with(axes, vf_json_axis_key(axis), vf_results_object(rows, record));
    }
    return axes;
}

char *vf_results_document(const vf_result_row *rows, const void *record)
{
    return vf_json_finish(vf_results_add(vf_json_document(), rows, record));
}
