/* Ports measure the flow rate and the mean pressure of each open face, and of the patches and the
 * planes that a case names. Their values are in SI units, and in a flat case for a metre of depth.
 */
#ifndef VF_MODELS_FLOW_SIMULATION_PORTS_H
#define VF_MODELS_FLOW_SIMULATION_PORTS_H

#include "models/flow/gauges.h"
#include "models/flow/simulation/simulation.h"

typedef struct {
    vf_case_port given;
    bool is_face; /* Set if it is a whole face, which the case did not name. */
    /* It lies this share of the way from a layer of cells to the next, or up to half a cell beyond
     * the outermost. */
    int64_t layer;
    double share;
    double area, hydraulic_diameter; /* The second is NaN where no wall bounds the section. */
    double widening;                 /* The second layer has this many times the first's cells. */
    double flow_rate, pressure;
    double temperature; /* This is the mean that is weighted by the flow. */
} vf_port;

typedef struct {
    vf_simulation *sim;
    vf_port *list; /* The open faces come first. */
    size_t count;
    vf_gauges gauges;
    vf_gauge_reading *readings;
} vf_ports;

/* Every rank calls these. The caller frees the ports, after a failure too. */

/* Measures the sections of a voxelised case, and refuses a named port that holds no fluid. */
vf_status vf_ports_create(vf_simulation *sim, vf_ports *ports);
/* The first needs a simulation that has started, and the second undoes it. */
vf_status vf_ports_start(vf_ports *ports);
void vf_ports_stop(vf_ports *ports);
void vf_ports_free(vf_ports *ports);

vf_status vf_ports_read(vf_ports *ports);

/* Returns the weight that a cell of the whole has in a port's flow. */
double vf_port_weight(const vf_port *port, const vf_grid *grid, const int32_t at[3]);

#endif
