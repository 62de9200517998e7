/* Chooses one of the things in a file: a member of an archive, a dataset or an array. */
#ifndef VF_IMAGE_FORMATS_CANDIDATES_H
#define VF_IMAGE_FORMATS_CANDIDATES_H

#include "base/context.h"

typedef enum { VF_ONLY_BY_NAME, VF_POSSIBLE, VF_LIKELY } vf_standing;

typedef struct {
    char *name;
    char about[96]; /* Messages put it in brackets after the name. */
    vf_standing standing;
} vf_candidate;

/* It starts zeroed. */
typedef struct {
    vf_candidate *items;
    size_t count;
    bool are_meshes;
} vf_candidates;

vf_status vf_candidates_add(vf_context *context, vf_candidates *list, const char *name,
                            vf_standing standing, const char *about);
void vf_candidates_free(vf_candidates *list);

/* Finds the one of that name, or the only one whose name ends so after a slash. A leading slash and
 * the suffix .npy may be left out. */
bool vf_candidates_find(const vf_candidates *list, const char *wanted, size_t *found);

/* Chooses by name or, if `wanted` is empty, takes the only one of the best standing. If that fails,
 * it lists what the file at `path` holds. */
vf_status vf_candidates_choose(vf_context *context, const vf_candidates *list, const char *path,
                               const char *wanted, size_t *chosen);

#endif
