/* The grids of a steady solve are the sample's own and, where it pays, ever coarser ones. Each is
 * solved to start the next finer. Grids are kept from one axis to the next, since most samples have
 * the same cells and links along all three. Every rank makes these calls. */
#ifndef VF_MODELS_FLOW_STEADY_GRIDS_H
#define VF_MODELS_FLOW_STEADY_GRIDS_H

#include "models/flow/steady/residual.h"

#define VF_MAX_GRIDS 8

typedef struct {
    vf_part pores;
    vf_domain domain;
    vf_drag drag; /* It is zeroed unless the plan has resistances. */
    vf_aggregates aggregates;
    vf_hierarchy hierarchy;
    bool suits_every_axis;
    /* These are zeroed until the grid is first loaded. */
    vf_solver solver;
    vf_residual residual;
} vf_grid;

/* The grids start zeroed, and must not be moved. Grid l is binned by 2 to the power l. */
typedef struct {
    vf_grid levels[VF_MAX_GRIDS];
    int count;
} vf_grids;

typedef struct {
    const vf_part *flowing; /* These pores carry flow along the axis. */
    int64_t refine;
    vf_box box;
    int axis;
    vf_precision precision;
    int most_grids;
    /* Unless the resistances are NULL, the flow is Brinkman's, and has only one grid. */
    const vf_resistances *resistances;
    const vf_volume *labels;
} vf_grid_plan;

/* Builds the grids on the host, or turns those of another axis. It needs no device. The caller
 * frees the grids, after a failure too, and before their device. */
vf_status vf_grids_prepare(vf_context *context, const vf_grid_plan *plan, vf_grids *grids);
void vf_grids_free(vf_grids *grids);
/* Returns the memory that the grids hold on this rank's device. */
uint64_t vf_grids_bytes(const vf_grids *grids);

/* Returns the hydraulic radius, which is a slit's half-width, or what stands for it under drag. */
double vf_grid_radius(const vf_grid *grid);

/* Gives a prepared grid its solver, which is not yet started, and its residual. */
vf_status vf_grid_load(vf_device *device, vf_precision precision, vf_grid *grid);
/* Frees a grid. With `may_return`, it keeps what another axis could use. */
void vf_grid_unload(vf_grid *grid, bool may_return);

#endif
