/* What happens between the steps of a flow for curved and moving walls, inlets, pressure faces and
 * absorbing layers. kernels/flow/boundary.h has the rules. Everything is in lattice units. */
#ifndef VF_MODELS_FLOW_BOUNDARIES_H
#define VF_MODELS_FLOW_BOUNDARIES_H

#include "domain/walls.h"
#include "fields/field.h"

/* The faces own links 0 to 5, as 2 × axis + end. They also own 6 to 11: those of their links that
 * bear on a body too. The bodies follow. */
enum { VF_FACES = 6, VF_FACE_OWNERS = 2 * VF_FACES, VF_ABSORBING_PERIOD = 4 };

typedef struct {
    double ramp;    /* Its speed or its density rises from zero in so many steps. */
    double density; /* This is its ρ − 1, if it is open. */
} vf_face_rule;

/* Returns the share that a ramp of this duration has reached at a time. */
double vf_ramp_share(double ramp, double time);

typedef struct {
    vf_buffer layer, strengths;
    vf_cell_field means;
    vf_launch launch;
} vf_absorber;

/* Boundaries start zeroed, and must not be moved. The caller frees them, after a failure too. */
typedef struct {
    const vf_cell_field *populations;
    vf_buffer links, weights, pushes, momenta;
    uint32_t face_ends[VF_FACE_OWNERS]; /* Each owner's links end here. */
    vf_face_rule faces[VF_FACES];
    int64_t summed_steps;
    bool has_stepped;
    /* The caller sets these before it adds the walls: if what drives the flow changes in time, and
     * if walls are to damp as open faces do. */
    bool follows_time, walls_remember;
    vf_absorber absorber;
} vf_boundaries;

/* The walls must be sorted. */
vf_status vf_boundaries_add_walls(vf_boundaries *boundaries, const vf_cell_field *populations,
                                  const vf_walls *walls, const vf_face_rule faces[VF_FACES]);
/* Takes up new speeds for the links from `first` to `end`, and the densities in `faces`. */
vf_status vf_boundaries_renew(const vf_boundaries *boundaries, const vf_walls *walls,
                              uint64_t first, uint64_t end);
/* The `cells` ascend. `rates` are those of the damping in a step, and are overwritten. `memory` is
 * the time of the running mean, which starts from the flow as it stands. */
vf_status vf_boundaries_add_absorber(vf_boundaries *boundaries, const vf_cell_field *populations,
                                     vf_state_arguments state, const uint32_t *cells, double *rates,
                                     uint32_t count, double memory);
void vf_boundaries_free(vf_boundaries *boundaries);
uint64_t vf_boundaries_bytes(const vf_boundaries *boundaries);

/* Reads the momentum that links `first` to `first + count − 1` gave their wall along their
 * direction, in a mean step since the sums were restarted. */
vf_status vf_boundaries_read_momenta(const vf_boundaries *boundaries, uint64_t first,
                                     uint64_t count, double *momenta);
void vf_boundaries_restart_sums(vf_boundaries *boundaries);

/* These queue what must come before the next step, and what follows the latest of so many. */
vf_status vf_boundaries_prepare(vf_boundaries *boundaries);
vf_status vf_boundaries_apply(vf_boundaries *boundaries, int64_t steps);

#endif
