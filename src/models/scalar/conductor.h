/* A conductor holds a medium on a device, with the potential that a unit gradient drives along one
 * axis. Everything is in cells. Every rank makes the calls that queue work. */
#ifndef VF_MODELS_SCALAR_CONDUCTOR_H
#define VF_MODELS_SCALAR_CONDUCTOR_H

#include "fields/host_field.h"
#include "fields/stencil.h"
#include "linear/conjugate_gradients.h"
#include "linear/multigrid.h"
#include "models/scalar/medium.h"

typedef struct {
    int axis;
    vf_stencil stencil;
    vf_buffer resistivity;   /* It is empty with one phase. */
    vf_cell_field potential; /* kernels/scalar/conduction.h says what this holds. */
    vf_cell_field spare;
    vf_cg cg;
    vf_buffer aggregate_of, starts, members, coarse_inflow, coarse_potential;
    vf_multigrid multigrid;
} vf_conductor;

/* The potential starts as a uniform fall. The conductor must not be moved. The caller frees it,
 * after a failure too, and before the medium and the device. Freeing a zeroed one does nothing. */
vf_status vf_conductor_create(vf_device *device, vf_precision precision, const vf_medium *medium,
                              int axis, vf_conductor *conductor);
void vf_conductor_free(vf_conductor *conductor);

/* These give the device's bytes: those in use, and an estimate for a rock. */
uint64_t vf_conductor_bytes(const vf_conductor *conductor);
double vf_conductor_estimate_bytes(double cells, vf_precision precision, bool has_phases);

/* These are the matrix, and a two-level cycle that is close to its inverse. */
vf_operator vf_conductor_matrix(vf_conductor *conductor);
vf_operator vf_conductor_preconditioner(vf_conductor *conductor);
/* Queues each cell's net inflow at the present potential, as the residual of `cg`. */
vf_status vf_conductor_find_residual(vf_conductor *conductor);

enum { VF_POWER = 3 };
/* Sums over all cells a component of the flux, from 0 to 2, or the dissipated VF_POWER. */
vf_status vf_conductor_total(vf_conductor *conductor, int component, double *total);

/* Gives the flux times `flux_scale`, and the potential as it falls from 1 to 0 along the sample.
 * `all` also has the voxels that conduct and carry no current. The caller frees the field, after a
 * failure too. */
vf_status vf_conductor_take_field(vf_conductor *conductor, const vf_part *all, double flux_scale,
                                  vf_field *field);

#endif
