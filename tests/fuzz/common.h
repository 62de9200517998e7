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

/* ---- images.c and meshes.c ---- */

typedef bool fuzz_run(const char *data, size_t size);
typedef size_t fuzz_seed(int number, char *data);

fuzz_run run_stl, run_obj, run_npy, run_metaimage, run_nrrd, run_raw, run_picture, run_bmp,
    run_amira, run_vtk, run_vti, run_data_files;
fuzz_seed seed_stl, seed_obj, seed_npy, seed_metaimage, seed_nrrd, seed_raw, seed_picture, seed_bmp,
    seed_amira, seed_vtk, seed_vti, seed_data_files;

#endif
