/* A solver holds a domain's populations on a device, and advances them in time. Everything is in
 * lattice units. Every rank makes the calls that create, start, advance or survey. */
#ifndef VF_MODELS_FLOW_SOLVER_H
#define VF_MODELS_FLOW_SOLVER_H

#include "domain/drag.h"
#include "models/flow/boundaries.h"

typedef struct {
    int model; /* This is VF_STOKES, VF_NAVIER_STOKES, VF_REGULARISED or VF_BRINKMAN. */
    double viscosity;
    double force[3];
    double noise; /* The initial populations are disturbed at random by this relative amount. */
    double velocity[3]; /* The fluid starts with this velocity. */
    /* Λ is the product of the two relaxation parameters. The default puts a straight wall exactly
     * half-way along its links, and holding it fixed makes steady flow independent of the
     * viscosity. */
    double magic;
    double smagorinsky;
    /* A unit of warmth adds the first to the force. The second is the frame's angular velocity.
     * Only flows with inertia may have them, in f32 or f64. */
    double buoyancy[3], spin[3];
} vf_flow;

#define VF_USUAL_MAGIC (3.0 / 16)

/* These are sums over the fluid cells of all ranks. */
typedef struct {
    double velocity[3];
    double speed, speed_squared;
    double pairing;                 /* vf_pairing() defines this. */
    double pairing_change;          /* Only a pair of surveys finds this. */
    double porous_work, tight_loss; /* kernels/lattice/layout.h defines these. */
} vf_totals;

/* The steps find their links in these tables, which kernels/lattice/layout.h describes. */
typedef struct {
    vf_buffer codes[VF_CODE_WORDS], bases, escapes, swaps;
} vf_link_tables;

/* A correction adds `density` times its aggregate's pressure to each cell's density. The padding
 * belongs to a spare aggregate, whose pressure is 0. */
typedef struct {
    const vf_buffer *aggregate_of, *pressures;
    double density;
} vf_correction;

typedef struct vf_solver {
    vf_device *device;
    vf_precision precision;
    const vf_domain *domain;
    vf_cell_field populations; /* They are held as f − w. */
    vf_cell_field means; /* These mean states exist once the solver has been asked to average. */
    vf_link_tables links;
    vf_boundaries boundaries;
    const vf_drag *drag; /* Only Brinkman's model has these two. */
    vf_buffer resistances;
    vf_buffer force_factors; /* It is made only for a flow with buoyancy or spin. */
    const vf_buffer *warmth; /* Unless it is NULL, it has a value for each cell. */
    /* Unless its density is 0, the next step adds this. That must be an even step and no survey. */
    vf_correction correction;
    uint64_t device_bytes;
    bool is_porous;                /* Set when most groups of cells touch a wall. */
    vf_launch_setting settings[2]; /* These are for the even and the odd step. */
    vf_flow flow;
    int64_t steps;
    uint32_t summing_items;  /* This many work items share the cells in a survey or a tally. */
    vf_buffer totals;        /* Those items write their partial sums here. */
    vf_buffer velocities[3]; /* A survey keeps these for one group in `group_spacing`. */
    uint32_t group_spacing;
    double *partial_sums;
    double all_partial_sums; /* This many partial sums make up a total, on all ranks together. */
} vf_solver;

/* A flow's velocity and pressure come from its populations, or from their running means, or from
 * the mean of two steps, which cancels any oscillation of period two. */
typedef enum { VF_CONTENTS_POPULATIONS, VF_CONTENTS_MEANS, VF_CONTENTS_TWO_STEPS } vf_contents;

/* Returns the device memory that the cells take, leaving out the small boundary lists. In open
 * flow, few groups have codes. */
double vf_solver_bytes(double cells, vf_precision precision, bool is_open);

/* Returns the size of the solver's largest buffer. */
double vf_solver_buffer_bytes(double cells, vf_precision precision);

/* The domain's tables are copied, and the populations are left untouched until the start, so
 * freeing the tables in between lowers the peak of host memory. The caller frees the solver, after
 * a failure too, and before the domain and the device. Freeing a zeroed solver does nothing. */
vf_status vf_solver_create(vf_device *device, const vf_domain *domain, vf_precision precision,
                           vf_solver *solver);
void vf_solver_free(vf_solver *solver);
/* The first frees the populations alone. The second makes them again after vf_domain_turn(), and
 * copies the domain's new swaps. */
void vf_solver_drop_populations(vf_solver *solver);
vf_status vf_solver_turn(vf_solver *solver);

/* Readies the solver for Brinkman's model, at the usual Λ. The drag must outlive it. */
vf_status vf_solver_add_drag(vf_solver *solver, const vf_drag *drag);

/* Sets the flow, tunes its steps, and starts the fluid at step 0. */
vf_status vf_solver_start(vf_solver *solver, const vf_flow *flow);
/* Goes on with another model, Smagorinsky constant or Λ. The rest of `flow` must be the same. */
void vf_solver_change_collision(vf_solver *solver, const vf_flow *flow);
/* Queues steps; it does not wait for them. */
vf_status vf_solver_advance(vf_solver *solver, int64_t steps);
/* A flow with buoyancy or spin must be kicked backward before a stretch of an even number of steps,
 * and forward after it. For any other, this does nothing. */
vf_status vf_solver_kick(vf_solver *solver, bool forward);
/* Takes a single step after an even number, without counting it. The populations are then put back
 * in the order of an even number, so that they can be read. */
vf_status vf_solver_step_uncounted(vf_solver *solver);
/* Takes one step of Stokes flow and returns the totals during it. */
vf_status vf_solver_survey(vf_solver *solver, vf_totals *totals);
/* Queues two such steps. They leave the partial sums of both together in `totals`. */
vf_status vf_solver_survey_pair(vf_solver *solver);
/* Returns the mean totals of some surveys, from their sums in the order of layout.h. */
vf_totals vf_totals_of(const double sums[VF_TOTAL_COUNT], int surveys);

typedef struct {
    /* These are over the cells' squared speeds. The sum is not finite if any speed is not. */
    double sum, largest;
    double velocity[3], mass; /* These are sums, the second of ρ − 1. */
} vf_tally;

/* Adds a little density to every cell. */
vf_status vf_solver_add_density(vf_solver *solver, double density);

/* The solver must have taken an even number of steps. */
vf_status vf_solver_tally(vf_solver *solver, vf_tally *tally);

/* The first gives each cell a running mean state. The second moves that a share of the way to the
 * present state, after an even number of steps. */
vf_status vf_solver_attach_means(vf_solver *solver);
vf_status vf_solver_average(vf_solver *solver, double share);

/* Adds the correction now, and goes on at another viscosity, with `scale` times the same Stokes
 * flow. The solver must have taken an even number of steps. */
vf_status vf_solver_adjust(vf_solver *solver, vf_correction correction, double viscosity,
                           double scale);

/* These two convert between the populations of Stokes flow and each cell's state, which then takes
 * the place of its first four populations. */
vf_status vf_solver_make_states(vf_solver *solver);
vf_status vf_solver_start_from_states(vf_solver *solver);

/* These give the solver its boundaries, after its start and each once; boundaries.h has
 * the rules. */
vf_status vf_solver_add_walls(vf_solver *solver, const vf_walls *walls,
                              const vf_face_rule faces[VF_FACES]);
vf_status vf_solver_add_absorber(vf_solver *solver, const uint32_t *cells, double *rates,
                                 uint32_t count, double memory);

/* Returns what a kernel needs to find the density and the velocity of any cell. */
vf_state_arguments vf_solver_state(const vf_solver *solver);
/* Adds what it needs to follow the links. */
vf_linked_arguments vf_solver_links(const vf_solver *solver);
/* Makes a buffer that counts toward `device_bytes`. */
vf_status vf_solver_allocate(vf_solver *solver, vf_element element, uint64_t count,
                             const void *contents, vf_buffer *buffer);

/* Returns the launch of an even or an odd step over a range of cells. Without a halo, all cells are
 * in the interior range. */
vf_launch vf_solver_step_launch(const vf_solver *solver, bool odd, int range);

#endif
