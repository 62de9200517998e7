/* How far each run of a permeability study has come, as a struct and as a checkpoint's `runs`. */
#ifndef VF_STUDIES_PERM_PROGRESS_H
#define VF_STUDIES_PERM_PROGRESS_H

#include "fields/snapshot.h"
#include "models/flow/steady/steady.h"
#include "output/record.h"

/* A run is steady Stokes flow along one axis at one refinement. Lengths are in the
 * image's voxels. */
typedef struct {
    bool has_begun;
    double k[3]; /* These come from the flow along each axis. */
    double k_field, tortuosity, throat_width, porous_share;
    double error;
    bool converged, field_is_settled;
    vf_precision precision;
    int64_t steps;  /* These are on the finest grid, and include those before a move to f64. */
    double updates; /* These are the cell updates on all grids. */
    int64_t cells, fewest_cells, most_cells, device_bytes;
    double viscosity, seconds;
    /* For a tensor, these are the mean velocity and minus the mean gradient of the pressure. */
    bool has_interior_means;
    double interior_velocity[3], interior_drop[3];

    /* A run that has a snapshot needs these to go on. */
    vf_snapshot snapshot;
    int level; /* The snapshot's grid is binned by two this many times. */
    int64_t snapshot_step;
    bool was_unstable; /* Release 0.1.0 had to cut back its correction before the snapshot. */
    vf_steady_state steady;
} vf_perm_run;

enum { VF_PERM_RUNS = 6 };

typedef struct {
    /* Each axis has a run at `refine`, and then one at twice that. */
    vf_perm_run runs[VF_PERM_RUNS];
} vf_perm_progress;

/* Returns an object with the key `runs`, or NULL if memory runs out. */
json_t *vf_perm_progress_write(const vf_perm_progress *progress);
/* Returns false if the header is not of this form. It leaves the snapshots' offsets at 0. */
bool vf_perm_progress_read(json_t *header, vf_perm_progress *progress);

#endif
