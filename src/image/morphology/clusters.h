/* Labels the clusters of pores that are joined inside one mask, whatever its faces are. */
#ifndef VF_IMAGE_MORPHOLOGY_CLUSTERS_H
#define VF_IMAGE_MORPHOLOGY_CLUSTERS_H

#include "image/mask.h"

#include <stdatomic.h>

/* A run is an unbroken stretch of pore along x. The runs of a cluster form a tree. */
typedef struct {
    const vf_mask *pores;
    vf_mask run_starts;
    vf_numbering runs;
    _Atomic uint32_t *parent;
    vf_mask roots;        /* This has a bit for each run. */
    vf_numbering numbers; /* Its count is that of the clusters. */
} vf_clusters;

/* Joins the pores that share a face. `pores` must outlive the clusters, which must not be moved.
 * The caller frees them, after a failure too. */
vf_status vf_clusters_find(vf_context *context, const vf_mask *pores, vf_clusters *clusters);
/* Also joins the pores that share an edge, and numbers the clusters anew. */
vf_status vf_clusters_join_by_edges(vf_context *context, vf_clusters *clusters);
void vf_clusters_free(vf_clusters *clusters);

/* Returns the number of a pore's cluster. Many threads may call it at once. */
uint32_t vf_clusters_at(const vf_clusters *clusters, const int64_t at[3]);
/* Fills each of three all-solid masks with the clusters that have its bit in `choice`. A mask that
 * none chooses may be NULL. */
void vf_clusters_copy(const vf_context *context, const vf_clusters *clusters, const uint8_t *choice,
                      vf_mask *const masks[3]);

#endif
