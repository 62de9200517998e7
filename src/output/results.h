/* A result as JSON, from a table with a row for each key. The keys come in the order of the rows.
 * docs/json.md lists them; a released key is never removed or changed. */
#ifndef VF_OUTPUT_RESULTS_H
#define VF_OUTPUT_RESULTS_H

#include "output/json.h"

/* Returns NULL if memory runs out. */
typedef json_t *vf_result_writer(const void *value);

/* A row is {key, VF_RESULT_FIELD(...)}, {key, .write = ...} for a value that is computed from the
 * whole record, or {key, .rows = ...} for a nested object of the same record. {0} ends a table. */
typedef struct vf_result_row {
    const char *key; /* Without a key, the value is an object whose members join this one. */
    vf_result_writer *write;
    size_t offset; /* Where the writer's value lies in the record. */
    const struct vf_result_row *rows;
    bool (*only_if)(const void *record);     /* If this returns false, the key is left out. */
    bool (*null_unless)(const void *record); /* If this returns false, the value is null. */
} vf_result_row;

vf_result_writer vf_result_bool, vf_result_int, vf_result_int64, vf_result_uint64, vf_result_double,
    vf_result_text, vf_result_size, vf_result_point, vf_result_crop, vf_result_precision,
    vf_result_voxel_type, vf_result_tensor;

/* The field's type chooses its writer, and one that has none does not compile. */
// clang-format off
#define VF_RESULT_FIELD(type, member)                                                              \
    VF_RESULT_FIELD_AS(_Generic(&((type *)0)->member,                                              \
                                bool *: vf_result_bool,                                            \
                                int *: vf_result_int,                                              \
                                int64_t *: vf_result_int64,                                        \
                                uint64_t *: vf_result_uint64,                                      \
                                double *: vf_result_double,                                        \
                                const char **: vf_result_text,                                     \
                                int64_t (*)[3]: vf_result_size,                                    \
                                double (*)[3]: vf_result_point,                                    \
                                vf_crop *: vf_result_crop),                                        \
                       type, member)
// clang-format on
#define VF_RESULT_FIELD_AS(writer, type, member) .write = (writer), .offset = offsetof(type, member)

/* Adds the record's keys to `object`, which it takes over. Returns NULL if memory runs out. */
json_t *vf_results_add(json_t *object, const vf_result_row *rows, const void *record);
json_t *vf_results_object(const vf_result_row *rows, const void *record);
/* An array of objects. `records` is a result's list, which holds pointers. */
json_t *vf_results_list(const vf_result_row *rows, const void *records, size_t count);
/* An object with a member for each axis. `records` is an array of three pointers, or of NULLs. */
json_t *vf_results_axes(const vf_result_row *rows, const void *records);
/* The text of a whole document, with the schema and the version first. */
char *vf_results_document(const vf_result_row *rows, const void *record);

#endif
