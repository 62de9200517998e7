/* What the writers of JSON share. Each takes its values over, accepts NULL for one that could not
 * be made, and then gives NULL itself. */
#ifndef VF_OUTPUT_JSON_H
#define VF_OUTPUT_JSON_H

#include "base/context.h"
#include "output/record.h"

json_t *vf_json_number(double value);    /* A value that is not finite becomes null. */
json_t *vf_json_text(const char *value); /* NULL becomes null. */
json_t *vf_json_size(const int64_t size[3]);
json_t *vf_json_crop(const vf_crop *crop);
json_t *vf_json_cylinder(const vf_cylinder *cylinder); /* No cylinder becomes null. */
json_t *vf_json_numbers(const double *first, size_t count, size_t stride);
json_t *vf_json_texts(const char *const *texts, size_t count);
json_t *vf_json_ranges(const vf_value_range *ranges, size_t count);
/* Returns "x", "y" or "z". */
const char *vf_json_axis_key(int axis);
/* Returns an object with the schema and the version. */
json_t *vf_json_document(void);
char *vf_json_finish(json_t *document);

/* Reads a member of an object, which may be NULL. What is no number gives NaN. */
double vf_json_get_number(const json_t *object, const char *key);
/* What is no text gives an empty one. */
const char *vf_json_get_text(const json_t *object, const char *key);

vf_status vf_json_save(vf_context *context, const char *path, char *text);

#endif
