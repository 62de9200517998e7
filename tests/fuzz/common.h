/* What the files of fuzz targets share. */
#ifndef VF_TESTS_FUZZ_COMMON_H
#define VF_TESTS_FUZZ_COMMON_H

#include "base/context.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(test) ((test) ? (void)0 : (fprintf(stderr, "broken: %s\n", #test), abort()))
#define COPY(data, text) (memcpy(data, text, sizeof(text) - 1), sizeof(text) - 1)

/* ---- targets.c ---- */

vf_context *fresh_context(void); /* always the same one, with its message cleared */
bool save(const char *path, const char *data, size_t size);
size_t load(const char *path, char *data);

/* ---- meshes.c ---- */

bool run_stl(const char *data, size_t size);
bool run_obj(const char *data, size_t size);
size_t seed_stl(int number, char *data);
size_t seed_obj(int number, char *data);

#endif
