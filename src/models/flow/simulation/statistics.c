/* Analyses a flow's history: whether it is steady, where its transient ends, and what its means
 * are. */
#include "models/flow/simulation/history.h"

#include <math.h>

enum { BATCHES = 8, MIN_STEADY_ROWS = 4, MIN_CYCLES = 2 };
/* This is Student's t for 95% confidence with seven degrees of freedom. */
#define STUDENT_95 2.365
/* The periods of a regular oscillation differ by at most this fraction of their mean. */
#define PERIOD_SPREAD 0.2
#define LEAST_HEAT_FLOW 0.01

static double value_at(const vf_history *history, size_t row, size_t column)
{
    return vf_history_row(history, row)[column];
}

static double length_of(const double v[3])
{
    return hypot(hypot(v[0], v[1]), v[2]);
}

static bool differs(const double a[3], const double b[3], double limit)
{
    return length_of((double[]){a[0] - b[0], a[1] - b[1], a[2] - b[2]}) > limit;
}

static bool rows_differ(const vf_history *history, const double *row, const double *last,
                        double tolerance, double least_coefficient)
{
    if (!(fabs(row[VF_COLUMN_ENERGY] - last[VF_COLUMN_ENERGY]) <=
          2 * tolerance * last[VF_COLUMN_ENERGY]))
        return true;
    for (size_t c = VF_FIRST_BODY_COLUMN; c < history->first_probe_column; c += VF_BODY_COLUMNS) {
        /* A body with no net force is judged by its coefficients. */
        const double *now = last + c + VF_BODY_COEFFICIENT;
        if (differs(row + c + VF_BODY_COEFFICIENT, now,
                    tolerance * fmax(length_of(now), least_coefficient)))
            return true;
    }
    for (size_t c = history->first_probe_column; c < history->released_width; c += VF_STATE_VALUES)
        if (differs(row + c, last + c, tolerance * last[VF_COLUMN_TOP_SPEED]))
            return true;
    return false;
}

/* Sound can go on ringing in a duct's pressure drop long after its flow has settled. */
static bool are_pressures_steady(const vf_history *history, size_t first, double tolerance)
{
    const vf_ports *ports = history->ports;
    const vf_simulation *sim = history->sim;
    const size_t last = history->count - 1;
    double least = INFINITY, most = -INFINITY, change = 0;
    for (const vf_port *port = ports->list; port < ports->list + ports->count; port++) {
        const size_t column = vf_history_column_of(history, &port->pressure);
        for (size_t row = first; row <= last && column; row++) {
            const double pressure = value_at(history, row, column);
            least = fmin(least, pressure);
            most = fmax(most, pressure);
            change = fmax(change, fabs(pressure - value_at(history, last, column)));
        }
    }
    const double head = sim->problem->fluid.density * pow(sim->scales.speed, 2);
    return change <= tolerance * fmax(most - least, head);
}

/* Returns the first row at or after a time. */
static size_t row_at(const vf_history *history, double time)
{
    size_t low = 0, high = history->count - 1;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (value_at(history, middle, VF_COLUMN_TIME) < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The heat from a body that conducts stays within the domain, but for its power. */
vf_heat_budget vf_history_heat_budget(const vf_history *history, size_t first, size_t last)
{
    const vf_heat *heat = history->heat;
    const size_t stored = vf_history_column_of(history, &heat->stored);
    const double span =
        value_at(history, last, VF_COLUMN_TIME) - value_at(history, first, VF_COLUMN_TIME);
    vf_heat_budget budget = {
        .stored = (value_at(history, last, stored) - value_at(history, first, stored)) / span};
    double taken_up = 0;
    budget.gross = budget.exchanged = fabs(budget.stored) / 2;
    for (int owner = 0; owner < heat->owner_count; owner++) {
        const size_t column = vf_history_column_of(history, &heat->readings[owner].heat_flow);
        const bool conducts = heat->owners[owner].conductivity > 0;
        const double power = conducts ? history->sim->problem->bodies[owner - VF_FACES].power : 0;
        for (size_t row = first; row < last && column; row++) {
            const double flow =
                conducts
                    ? power
                    : (value_at(history, row, column) + value_at(history, row + 1, column)) / 2;
            const double share = (value_at(history, row + 1, VF_COLUMN_TIME) -
                                  value_at(history, row, VF_COLUMN_TIME)) /
                                 span;
            budget.net += share * flow;
            budget.gross += share * fabs(flow) / 2;
            if (heat->owners[owner].is_open)
                taken_up += share * flow;
            else
                budget.exchanged += share * fabs(flow) / 2;
        }
    }
    budget.exchanged += fabs(taken_up) / 2;
    return budget;
}

/* Heat that is no longer stored or given up is steady, however slowly it still changes. Where next
 * to none flows, it is measured against a little of what would be conducted. */
static bool is_heat_steady(const vf_history *history, size_t first, double tolerance)
{
    const vf_heat *heat = history->heat;
    const vf_simulation *sim = history->sim;
    const size_t last = history->count - 1;
    const vf_heat_budget budget = vf_history_heat_budget(history, first, last);
    const double conducted = sim->problem->heat.conductivity *
                             (sim->speeds.temperatures[1] - sim->speeds.temperatures[0]) *
                             (sim->bodies.grid.is_flat ? 1 : sim->scales.length);
    const double limit = tolerance * fmax(budget.gross, LEAST_HEAT_FLOW * conducted);
    for (int owner = 0; owner < heat->owner_count; owner++) {
        const size_t column = vf_history_column_of(history, &heat->readings[owner].heat_flow);
        for (size_t row = first; row < last && column; row++)
            if (!(fabs(value_at(history, row, column) - value_at(history, last, column)) <= limit))
                return false;
    }
    return fabs(budget.stored) <= tolerance * fmax(budget.exchanged, LEAST_HEAT_FLOW * conducted);
}

static double end_of_ramps(const vf_case *problem)
{
    double end = 0;
    for (int face = 0; face < VF_FACES; face++)
        end = fmax(end, vf_case_face_at(problem, face)->ramp);
    return end;
}

size_t vf_history_steady_since(const vf_history *history, double tolerance)
{
    const vf_simulation *sim = history->sim;
    const double *last = vf_history_row(history, history->count - 1), now = last[VF_COLUMN_TIME];
    const double length = sim->scales.length;
    const double speed = vf_scales_flow_speed(&sim->scales, last[VF_COLUMN_TOP_SPEED]);
    const double least_coefficient = 0.1 * fmin(pow(speed / sim->scales.speed, 2), 1);
    const double passage = fmin(length / speed, length * length / sim->problem->fluid.viscosity);
    const double since = now - fmax(now / 10, passage);
    if (since <= fmax(end_of_ramps(sim->problem), sim->speeds.last_change))
        return 0;
    if (history->count <= MIN_STEADY_ROWS)
        return 0;
    const size_t first = VF_MIN(row_at(history, since), history->count - MIN_STEADY_ROWS);
    for (size_t row = first; row < history->count; row++)
        if (rows_differ(history, vf_history_row(history, row), last, tolerance, least_coefficient))
            return 0;
    if (!are_pressures_steady(history, first, tolerance))
        return 0;
    return !history->heat->sim || is_heat_steady(history, first, tolerance) ? first : 0;
}

/* Applies White's marginal standard error rule (1997): the transient ends at the row that minimises
 * the standard error of the remaining rows' mean. */
static size_t truncation_row(const vf_history *history, size_t column, bool is_vector)
{
    double mean = 0, squares = 0, least = INFINITY;
    size_t best = history->count - 1;
    for (size_t row = history->count - 1; row > 0; row--) {
        const double *values = vf_history_row(history, row) + column;
        const double value = is_vector ? length_of(values) : *values;
        const double kept = (double)(history->count - row), change = value - mean;
        mean += change / kept;
        squares += change * (value - mean);
        if (2 * row <= history->count && squares / (kept * kept) <= least) {
            least = squares / (kept * kept);
            best = row;
        }
    }
    return best;
}

size_t vf_history_transient_end(const vf_history *history)
{
    size_t end = history->first_probe_column == VF_FIRST_BODY_COLUMN
                     ? truncation_row(history, VF_COLUMN_ENERGY, false)
                     : 0;
    for (size_t c = VF_FIRST_BODY_COLUMN; c < history->first_probe_column; c += VF_BODY_COLUMNS)
        end = VF_MAX(end, truncation_row(history, c + VF_BODY_FORCE, true));
    const size_t stored = vf_history_column_of(history, &history->heat->stored);
    end = stored ? VF_MAX(end, truncation_row(history, stored, false)) : end;
    /* Behind what a formula imposes, the rule cannot see the transient. */
    const vf_case *problem = history->sim->problem;
    const double now = value_at(history, history->count - 1, VF_COLUMN_TIME);
    const double start = problem->timed_count ? now / 2 : fmin(end_of_ramps(problem), now / 2);
    return VF_MAX(end, row_at(history, start));
}

/* Each row is weighted by the time since the previous one. */
static double mean_of(const vf_history *history, size_t column, size_t first, size_t end)
{
    double sum = 0, span = 0;
    for (size_t row = first; row < end; row++) {
        const double weight = row ? value_at(history, row, VF_COLUMN_TIME) -
                                        value_at(history, row - 1, VF_COLUMN_TIME)
                                  : 1;
        sum += weight * value_at(history, row, column);
        span += weight;
    }
    return sum / span;
}

/* The method of batch means allows for the correlation between neighbouring rows. */
static double uncertainty_of(const vf_history *history, size_t column, size_t first, double mean)
{
    const size_t rows = history->count - first;
    double squares = 0;
    for (size_t batch = 0; batch < BATCHES && rows >= BATCHES; batch++) {
        const double own = mean_of(history, column, first + rows * batch / BATCHES,
                                   first + rows * (batch + 1) / BATCHES);
        squares += (own - mean) * (own - mean);
    }
    return rows >= BATCHES ? STUDENT_95 * sqrt(squares / (BATCHES * (BATCHES - 1))) : NAN;
}

/* The frequency comes from the times at which the signal rises through its mean after being well
 * below it. */
static double frequency_of(const vf_history *history, size_t column, size_t first,
                           const vf_run_series *series)
{
    double start = NAN, latest = NAN, shortest = INFINITY, longest = 0;
    int cycles = -1;
    bool was_low = false;
    for (size_t row = first; row < history->count; row++) {
        const double value = value_at(history, row, column);
        if (was_low && value >= series->mean) {
            const double *before = vf_history_row(history, row - 1);
            const double time = before[VF_COLUMN_TIME] +
                                (value_at(history, row, VF_COLUMN_TIME) - before[VF_COLUMN_TIME]) *
                                    (series->mean - before[column]) / (value - before[column]);
            start = ++cycles ? start : time;
            shortest = fmin(shortest, time - latest);
            longest = fmax(longest, time - latest);
            latest = time;
            was_low = false;
        }
        was_low |= value < series->mean - (series->mean - series->least) / 4;
    }
    const double period = (latest - start) / cycles;
    return cycles >= MIN_CYCLES && longest - shortest < PERIOD_SPREAD * period ? 1 / period : NAN;
}

size_t vf_history_whole_cycles(const vf_history *history, size_t first, double frequency)
{
    const double end = value_at(history, history->count - 1, VF_COLUMN_TIME);
    const double span = end - value_at(history, first - 1, VF_COLUMN_TIME);
    const double start = end - floor(span * frequency) / frequency;
    const double half_row = span / (double)(history->count - first) / 2;
    return VF_MAX(first, row_at(history, start + half_row));
}

void vf_history_summarise(const vf_history *history, size_t column, size_t first,
                          vf_run_series *series)
{
    /* A checkpoint of an earlier release lacks the later columns. */
    while (column >= history->released_width && first + 1 < history->count &&
           isnan(value_at(history, first, column)))
        first++;
    series->last = series->least = series->most = value_at(history, history->count - 1, column);
    for (size_t row = first; row < history->count; row++) {
        series->least = fmin(series->least, value_at(history, row, column));
        series->most = fmax(series->most, value_at(history, row, column));
    }
    series->mean = mean_of(history, column, first, history->count);
    series->frequency = frequency_of(history, column, first, series);
    if (isfinite(series->frequency)) {
        first = vf_history_whole_cycles(history, first, series->frequency);
        series->mean = mean_of(history, column, first, history->count);
    }
    series->uncertainty = uncertainty_of(history, column, first, series->mean);
}
