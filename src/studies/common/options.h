/* How a study writes its table of options, and what the library derives from such a table. */
#ifndef VF_STUDIES_COMMON_OPTIONS_H
#define VF_STUDIES_COMMON_OPTIONS_H

#include "base/context.h"
#include "output/json.h"

/* A row is {flag, keyword, value_name, help, FIELD, ...}, and {0} ends a group of rows. A study's
 * table is a list of groups that ends with NULL, so that studies can share them. */
typedef const vf_option *const vf_option_table[];

#define VF_OPTION_FIELD(option_kind, type, member)                                                 \
    .kind = (option_kind), .owner = #type, .owner_size = sizeof(type),                             \
    .offset = offsetof(type, member), .size = sizeof(__typeof__(((type *)0)->member))

/* The rows of vf_open_options, which every study of an image has. */
extern const vf_option vf_open_option_rows[];

/* Returns NULL past the last row. */
const vf_option *vf_option_table_at(vf_option_table table, size_t index);

/* In the functions below, `options` is the struct that owns every row of the table. */

/* Gives each number that is 0 its row's default. */
void vf_options_fill_defaults(vf_option_table table, void *options);

/* Copies the paths and lists that `options` points to into an arena, and points it to
 * the copies. */
vf_status vf_options_keep(vf_context *context, void *arena, vf_option_table table, void *options);

/* An object of the values of the rows that have `mark`, by keyword; NULL if memory runs out. */
json_t *vf_options_json(vf_option_table table, const void *options, unsigned mark);

/* Refuses the checkpoint at `path` unless its identity, `saved`, has the same value for each row
 * that is marked VF_OPTION_IDENTITY. A checkpoint from before an option existed has its default. */
vf_status vf_options_require_same(vf_context *context, const char *path, vf_option_table table,
                                  const void *options, const json_t *saved);

#endif
