/* Moves a solver's populations between the device and the host, a few z slices at a time. On the
 * host they are f − w, in the solver's precision and x-fastest order, however the cells are
 * numbered. The number of steps taken must be even. */
#ifndef VF_SOLVER_SLICES_H
#define VF_SOLVER_SLICES_H

#include "solver/solver.h"

typedef struct {
    vf_solver *solver;
    vf_extent extent; /* in the whole's coordinates */
    vf_mask pores;    /* a view of the part's */
    uint32_t cells;
    uint32_t first[VF_RANGES], count[VF_RANGES];
} vf_slices;

/* Walks a rank's part in runs of slices with few enough cells to hold on the host, or single
 * slices. `slices` starts as {solver}; returns false after the last. */
bool vf_slices_next(vf_slices *slices);

/* `values` holds all the cells of direction 0, then those of direction 1, and so on. */
vf_status vf_slices_read(const vf_slices *slices, void *values);
vf_status vf_slices_write(const vf_slices *slices, const void *values);

#endif
