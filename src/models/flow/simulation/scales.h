/* Converts a case's physical units to the lattice's, and chooses the time step and the
 * collision. */
#ifndef VF_MODELS_FLOW_SIMULATION_SCALES_H
#define VF_MODELS_FLOW_SIMULATION_SCALES_H

#include "models/flow/simulation/bodies.h"
#include "models/flow/solver.h"

/* A case imposes these speeds on its fluid, in m/s. */
typedef struct {
    /* This is the speed of the fastest inlet, wall or surface. A parabolic inlet counts by its
     * mean. */
    double boundary;
    double faces[VF_FACES]; /* Each face has its own top speed. */
    double top;         /* This is the top speed at any boundary link, or in the initial field. */
    double frequency;   /* An open face pulsates at up to so many radians a second. */
    double horizon;     /* Formulas have been followed up to this time. */
    double pace;        /* This is the highest vf_formula_pace() of the case. */
    double last_change; /* No formula changes between this time and the end. */
    bool sucks;         /* Set if an inlet draws more fluid out than it lets in. */
    /* These are the lowest and the highest of the initial and the imposed temperatures. */
    double temperatures[2];
    double
        held[2]; /* These are those of faces, inlets and bodies alone, or else the initial one. */
    bool may_pass[2]; /* Each is set if a heat flux or a power may take it beyond that one. */
    double buoyant;   /* Buoyancy is expected to give at most this speed. */
} vf_speeds;

/* Given the horizon, these fill in how the formulas change, and what the heat imposes. */
void vf_speeds_survey_time(const vf_bodies *bodies, vf_speeds *speeds);
void vf_speeds_survey_heat(const vf_bodies *bodies, vf_speeds *speeds);

/* A checkpoint holds these choices. */
typedef struct {
    double speed, second, smagorinsky, magic;
    vf_collision_choice collision;
} vf_choices;

typedef struct {
    /* These are the reference values. In a flat case the area is a length. */
    double speed, length, area;
    double imposed_speed; /* This is the top speed of vf_speeds, which owes nothing to a guess. */
    double top_speed;     /* The time step allows for this speed. */
    bool is_driven; /* Set when a force or a pressure drives the flow, to a speed yet unknown. */
    bool has_pressure_drop; /* Set when two faces have different pressures. */
    /* Set when vf_choices gave the collision and the time step, which then stay. */
    bool is_inherited;
    /* These are the lattice units in SI. In a flat case, force is for each metre of depth. */
    double second, velocity, pressure, force;
    double datum; /* This is the pressure at a lattice density of 1. */
    vf_collision_choice collision;
    vf_flow flow;
} vf_scales;

/* Each restart divides the usual time step by this. */
enum { VF_RESTART_FACTOR = 4 };

/* `inherited`, unless NULL, stands in for the speed, the step and the Λ that the case leaves to
 * voxflow. */
vf_status vf_scales_choose(const vf_bodies *bodies, const vf_speeds *speeds, int restarts,
                           const vf_choices *inherited, vf_scales *scales);

/* Returns the speed by which the flow is judged, given that of its fastest cell, in m/s. */
double vf_scales_flow_speed(const vf_scales *scales, double fastest);
/* Suits an automatic collision to the flow as it is, and returns whether that changed it. */
bool vf_scales_follow(const vf_bodies *bodies, double fastest, vf_scales *scales);
/* Replaces an automatic collision with the checkpoint's. */
void vf_scales_resume_collision(const vf_case *problem, const vf_choices *saved, vf_scales *scales);

/* Returns the phase by which the lattice's sound lags a pulsation across the domain. Half of its
 * square is the error of the flow. */
double vf_scales_sound_phase(const vf_bodies *bodies, const vf_speeds *speeds, double second);

/* Gives the body force at a time, in the lattice's units. */
void vf_scales_find_force(const vf_scales *scales, const vf_case *problem, double time,
                          double force[3]);

/* Returns the even number of steps, at least 2, that is nearest to a time. */
int64_t vf_scales_steps(const vf_scales *scales, double seconds);

/* Returns the pressure, in pascals, at a lattice density of 1 plus `excess`. */
static inline double vf_scales_pascals(const vf_scales *scales, double excess)
{
    return scales->datum + scales->pressure * excess / 3;
}

/* Returns the cell Reynolds number: a speed times a cell's width, over the viscosity. */
static inline double vf_scales_cell_reynolds(const vf_scales *scales, double speed)
{
    return speed / scales->velocity / scales->flow.viscosity;
}

/* Estimates the cell Reynolds number before the run. A guessed speed counts only where nothing else
 * tells how fast the flow will be. */
static inline double vf_scales_expected_reynolds(const vf_scales *scales)
{
    return vf_scales_cell_reynolds(scales,
                                   scales->is_driven ? scales->top_speed : scales->imposed_speed);
}

#endif
