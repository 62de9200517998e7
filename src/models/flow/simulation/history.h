/* A history is a table of what is measured as a flow runs, with a row for each sample, in SI
 * units. */
#ifndef VF_MODELS_FLOW_SIMULATION_HISTORY_H
#define VF_MODELS_FLOW_SIMULATION_HISTORY_H

#include "models/flow/simulation/heat.h"
#include "models/flow/simulation/probes.h"

/* A row has these, then each body's columns, then a state for each probe. Those are the
 * released columns. The ports' and the heat's follow them. */
enum { VF_COLUMN_TIME, VF_COLUMN_ENERGY, VF_COLUMN_TOP_SPEED, VF_FIRST_BODY_COLUMN };
/* A body has three components each of the force, the moment and the force coefficient. */
enum { VF_BODY_FORCE = 0, VF_BODY_MOMENT = 3, VF_BODY_COEFFICIENT = 6, VF_BODY_COLUMNS = 9 };

typedef struct {
    char name[56];
    const char *unit;
    bool is_void;   /* Set when a flat case's symmetry, or insulation, leaves nothing to measure. */
    bool is_hidden; /* Set when a probe's column has its name, so that no result shows it. */
    const double *source; /* A later column is copied from here. */
} vf_column;

typedef struct {
    vf_simulation *sim;
    vf_column *columns;
    size_t width, first_probe_column, released_width;
    vf_ports *ports;
    vf_heat *heat;
    double *probe_temperatures;
    double *rows;
    size_t count, room;
    vf_probes probes;
    double *momenta; /* These are the momenta of the bodies' wall links. */
    uint64_t first_body_link;
} vf_history;

/* The simulation must have started, with its ports and its heat. The caller frees the history,
 * after a failure too. */
vf_status vf_history_create(vf_simulation *sim, vf_ports *ports, vf_heat *heat,
                            vf_history *history);
void vf_history_free(vf_history *history);
vf_status vf_history_reserve(vf_history *history, size_t rows);

/* Adds a row, given the solver's tally. Its forces are means since the row before, so the first has
 * none. Every rank calls it. */
vf_status vf_history_sample(vf_history *history, double sum, double largest);

static inline const double *vf_history_row(const vf_history *history, size_t row)
{
    return history->rows + row * history->width;
}

/* Returns the later column that is copied from `source`, or 0. */
size_t vf_history_column_of(const vf_history *history, const double *source);

/* ---- statistics.c ---- */

/* Returns the first row of a final interval over which nothing has changed by `tolerance`, or 0.
 * The interval is a tenth of the run, and no less than flow or viscosity takes to cross the
 * reference length. */
size_t vf_history_steady_since(const vf_history *history, double tolerance);
/* Returns the first row after the initial transient, which is at most half-way through the run. */
size_t vf_history_transient_end(const vf_history *history);
/* Returns the row, from `first` on, after which whole cycles are left. A partial one would bias a
 * mean. */
size_t vf_history_whole_cycles(const vf_history *history, size_t first, double frequency);
/* Fills in the numbers of a series from the rows from `first` on, which is not 0. */
void vf_history_summarise(const vf_history *history, size_t column, size_t first,
                          vf_run_series *series);

/* These are in watts, as means from one row to a later one. */
typedef struct {
    double net, gross; /* So much enters the domain, and so much enters or leaves it, halved. */
    double stored;
    double exchanged; /* This is `gross`, but for what the fluid only carries through. */
} vf_heat_budget;

vf_heat_budget vf_history_heat_budget(const vf_history *history, size_t first, size_t last);

#endif
