/* A simulation is a case on a device: its fluid cells, its solver, and its boundary conditions. */
#ifndef VF_MODELS_FLOW_SIMULATION_SIMULATION_H
#define VF_MODELS_FLOW_SIMULATION_SIMULATION_H

#include "domain/halo_index.h"
#include "models/flow/simulation/scales.h"

typedef struct {
    vf_context *context;
    const vf_case *problem;
    vf_bodies bodies;
    vf_speeds speeds;
    vf_scales scales;
    vf_part fluid;
    vf_barriers barriers;
    vf_box box, own_box; /* These are the boxes of the whole and of this rank's part. */
    vf_halo_index crossings;
    double fluid_cells;
    float *profiles[VF_FACES];    /* Inlets with a developed profile have these; see inlets.c. */
    double inlet_areas[VF_FACES]; /* An inlet's flow rate is this times the mean of its profile. */
    bool is_sealed[VF_FACES];     /* Set when no fluid touches the face. */
    vf_domain domain;
    vf_walls walls; /* These are the sorted links that the solver serves. */
    vf_solver solver;
    struct vf_scalar *temperature; /* It is NULL until the heat has started. */
    /* These are the sum of ρ − 1 at time 0, and the mass that walls and inlets add in a step, in
     * lattice units. */
    double first_mass, inflow;
    /* Set when the box is closed, but curved or moving walls do not conserve mass exactly. */
    bool leaks;
} vf_simulation;

/* Every rank calls the stages below, in order. The simulation must not be moved, and the caller
 * frees it, after a failure too. */

/* Opens the bodies and lays the grid. */
vf_status vf_simulation_plan(vf_context *context, const vf_case *problem, vf_simulation *sim);
/* Finds this rank's fluid and barriers. */
vf_status vf_simulation_voxelise(vf_simulation *sim);
/* Shapes the inlets to the sections that the bodies leave open. It may be left out. */
vf_status vf_simulation_shape_inlets(vf_simulation *sim);
/* Finds the speeds, and refuses a case whose inlet, or whose every pressure face, is sealed. It
 * follows formulas up to the time `horizon`. The caller then chooses the scales. */
vf_status vf_simulation_survey(vf_simulation *sim, double horizon);
/* Builds the solver, and sets the flow at time 0. */
vf_status vf_simulation_start(vf_simulation *sim, vf_device *device, vf_precision precision);
/* Undoes the start, so that it can be made again with other scales. */
void vf_simulation_stop(vf_simulation *sim);
void vf_simulation_free(vf_simulation *sim);

/* Walks the fluid cells of this rank that touch a face. `at` is in the rank's part, and starts as
 * VF_BEFORE_FIRST_VOXEL. Returns false after the last. */
bool vf_simulation_next_on_face(const vf_simulation *sim, int face, int64_t at[3]);
/* Returns the cells of this rank's part whose links can reach a body, or all of them for NULL. */
vf_extent vf_simulation_cells_near(const vf_simulation *sim, const vf_body *body);
/* Returns the link of a cell of this rank's part, with its wall half-way. */
vf_wall_link vf_simulation_link(const vf_simulation *sim, const int64_t at[3], int q);
/* Returns the factor by which a face's profile multiplies its velocity, at a link through it. */
double vf_simulation_profile(const vf_simulation *sim, int face, const vf_wall_link *link);

/* Fails, since a quantity that a line of the case gives is not finite at a point and a time. */
vf_status vf_simulation_refuse_value(const vf_simulation *sim, int line, const char *quantity,
                                     const double point[3], double time);

/* An owner is a face, or VF_FACES plus a body. */
static inline int vf_simulation_line_of(const vf_simulation *sim, int owner)
{
    return owner < VF_FACES ? vf_case_face_at(sim->problem, owner)->line
                            : sim->problem->bodies[owner - VF_FACES].line;
}

/* Returns the owner of the wall that a link of this rank's fluid meets, or −1. `share` gets the
 * fraction of the link that lies before it. */
int vf_simulation_find_wall(const vf_simulation *sim, const int64_t at[3], int q, double *share);
/* Does the same, but sees the true surface behind a staircase, unless that is an image's. */
int vf_simulation_find_surface(const vf_simulation *sim, const int64_t at[3], int q, double *share);
/* Returns the area of wall that a link along an axis stands for: the cosine between the link and
 * the wall's normal. The normal's part along `ignored_axis`, which may be −1, is left out. */
double vf_simulation_facing(const vf_simulation *sim, const int64_t at[3], int q, int ignored_axis);

/* A motion is the velocity that a face or a body imposes, or the initial one. */
typedef struct {
    const vf_formula *velocity;
    const vf_formula *flow_rate; /* Unless it is NULL, the velocity is this times `speeds`. */
    double speeds[3];
    bool is_still; /* Set if a frame turns and this does not, so that it moves in the frame. */
    int line;
} vf_motion;

vf_motion vf_motion_of_face(const vf_simulation *sim, int face);
/* Without a body, this is the initial field's. */
vf_motion vf_motion_of_body(const vf_simulation *sim, const vf_body *body);
/* Returns the bits VF_IN_SPACE and VF_IN_TIME. */
unsigned vf_motion_varies(const vf_motion *motion);
/* These give a velocity in m/s, and return its magnitude. The first multiplies what the case gives
 * by `profile`, and is in the frame. The second is the frame's own. */
double vf_motion_at(const vf_simulation *sim, const vf_motion *motion, const double point[3],
                    double time, double profile, double velocity[3]);
double vf_frame_velocity(const vf_case *problem, const double point[3], double velocity[3]);

/* These follow the formulas in time: the first for the next step's boundaries, and the second for
 * the force on the flow as it stands. */
vf_status vf_simulation_renew_walls(vf_simulation *sim);
vf_status vf_simulation_renew_force(vf_simulation *sim);
/* Returns what a pressure face holds now, in pascals. */
double vf_simulation_face_pressure(const vf_simulation *sim, int face);

/* These are shares, by area, of the part of a body's surface that has fluid beside it. They are NaN
 * if there is next to none. */
typedef struct {
    double unmet;   /* No link meets this share. */
    double loose;   /* This share separates no cells from their neighbours, as with a thin wire. */
    double through; /* This share of the surface's velocity is normal to it. */
} vf_wetting;

vf_status vf_simulation_examine_surface(const vf_simulation *sim, const vf_body *body,
                                        vf_wetting *wetting);

/* These are stages of vf_simulation_start(). The first needs the domain's tables. */
vf_status vf_simulation_find_walls(vf_simulation *sim);
vf_status vf_simulation_add_boundaries(vf_simulation *sim);
vf_status vf_simulation_weigh(vf_simulation *sim);

/* Given the tally's mass, spreads what has leaked over all cells, so the pressure does not
 * drift. */
vf_status vf_simulation_level(vf_simulation *sim, double mass);
/* Given the tally's mass, tells whether most of what has entered is still there. */
bool vf_simulation_is_filling(const vf_simulation *sim, double mass);

/* Returns the thickness of a face's absorbing layer, in metres. */
double vf_simulation_absorbing(const vf_simulation *sim, int face);

/* Finds where a flow began to diverge, in metres. Every rank calls it. */
vf_status vf_simulation_find_trouble(vf_simulation *sim, double point[3]);
/* No stable flow reaches this lattice speed. */
#define VF_RUNAWAY_SPEED 0.8

#endif
