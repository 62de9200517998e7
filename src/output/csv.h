/* Writes a list of a result as a CSV table. */
#ifndef VF_OUTPUT_CSV_H
#define VF_OUTPUT_CSV_H

#include "output/json.h"

#include <stdio.h>

/* `rows` is an array of objects with the same keys, which become the columns. A null gives an empty
 * cell, and an array its items with spaces between. Texts must be the library's own words. */
vf_status vf_csv_save(vf_context *context, const char *path, const json_t *rows);
/* Writes users' texts as one cell, with bars between them. */
void vf_csv_write_texts(FILE *table, const char *const *texts, size_t count);

#endif
