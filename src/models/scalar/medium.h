/* A medium is a problem of conduction on the host: its cells, their resistivities, and a coarse
 * network of them. Building it needs no device. */
#ifndef VF_MODELS_SCALAR_MEDIUM_H
#define VF_MODELS_SCALAR_MEDIUM_H

#include "domain/stencil_table.h"
#include "image/volume.h"
#include "linear/hierarchy.h"

typedef struct {
    const vf_part *conducting; /* It must outlive the medium. */
    vf_box box;                /* The potential is fixed on its mirror faces. */
    /* Unless these are NULL, the cells have phases. The labels may be cut among the ranks in any
     * way, and each has a conductivity of at most 1. */
    const vf_volume *labels;
    const double *conductivity;
} vf_medium_plan;

typedef struct {
    vf_domain domain;
    vf_stencil_table table;
    uint8_t *labels; /* Each cell has one, unless this is NULL. */
    double resistivity[UINT8_MAX + 1];
    /* An aggregate is a connected piece of a block, whose phases conduct about alike. */
    vf_grouping aggregates;
    float *leak;
    vf_hierarchy hierarchy;
} vf_medium;

/* Every rank calls it. The medium must not be moved. The caller frees it, after a failure too. */
vf_status vf_medium_build(vf_context *context, const vf_medium_plan *plan, vf_medium *medium);
/* Frees what a conductor has copies of. The cells' numbers stay. */
void vf_medium_free_tables(vf_medium *medium);
void vf_medium_free(vf_medium *medium);

#endif
