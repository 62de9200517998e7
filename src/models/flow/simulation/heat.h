/* The heat of a case: its temperature on the device, what its faces and bodies impose, and what
 * flows through them. Readings are in SI units, and in a flat case for a metre of depth. Every rank
 * calls each function. */
#ifndef VF_MODELS_FLOW_SIMULATION_HEAT_H
#define VF_MODELS_FLOW_SIMULATION_HEAT_H

#include "models/flow/simulation/ports.h"
#include "models/scalar/transport.h"

/* This is read at a face, at a body, or at the walls around a named port. */
typedef struct {
    double heat_flow; /* It is into the domain, and from a body that conducts into the fluid. */
    double temperature, nusselt;
} vf_heat_reading;

typedef struct {
    vf_simulation *sim;  /* It is NULL in a case without heat. */
    vf_scalar transport; /* Its values are in kelvins above the initial temperature. */
    vf_part conductors;
    uint16_t *labels;
    vf_owner *owners;
    int owner_count;
    double *areas;   /* Each contact stands for so much of its owner's surface, in cells' sides. */
    double *imposed; /* Each has this temperature or heat flux, in the lattice's units. */
    bool varies_in_time;
    vf_heat_reading *readings; /* The owners' come first, and then those of all ports. */
    double stored, least, most;
} vf_heat;

/* The simulation must have started. The heat must not be moved, and the caller frees it, after a
 * failure too, and before the simulation stops. Without heat, these do nothing. */
vf_status vf_heat_start(vf_simulation *sim, size_t port_count, vf_heat *heat);
void vf_heat_free(vf_heat *heat);
/* Follows two steps of the flow. */
vf_status vf_heat_advance(vf_heat *heat);
/* Goes on from the values that a checkpoint has loaded, once the solver has its steps. */
vf_status vf_heat_restore(vf_heat *heat, const vf_cell_field *solids);

/* Returns the conductance from a contact's cell to its owner's fixed temperature, or 0. */
double vf_heat_anchor(const vf_heat *heat, const vf_contact_side *contact);
/* Returns what an owner imposes. */
const vf_case_heating *vf_heat_heating(const vf_heat *heat, int owner);
/* Returns the watts that a unit of the lattice's heat flow stands for. */
double vf_heat_unit(const vf_simulation *sim);

/* ---- heat_readings.c ---- */

/* The ports must just have been read. */
vf_status vf_heat_read(vf_heat *heat, const vf_ports *ports);

#endif
