/* Steps a solute in time, reads the outlet, and fits a dispersion coefficient to what arrives. */
#include "models/scalar/breakthrough.h"

#include "base/memory.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>

/* The fastest cell moves this far in a step. The scheme is stable up to 0.57. */
#define COURANT_NUMBER 0.4
/* The steps lag by 3 D Δt², which is kept to this share of the time of a pore volume. */
#define MOST_LAG 2e-3
/* A curve ends once this little of the step has still to arrive. */
#define LEAST_REMAINDER 1e-3
/* This is 4 erf⁻¹(0.8), for a front from 0.1 to 0.9. */
#define FRONT_WIDTH 3.625
/* A closed vessel's front is as steep as an endless one's whose UL/D is this much higher. That
 * holds to 6% from the least UL/D, and to 1% from 5. */
#define CLOSED_ENDS 1.5
#define LEAST_SAMPLE_PECLET 2.0

typedef struct {
    vf_solute *solute;
    size_t count;
    uint32_t *cells, *rows; /* These are the outlet's, on this rank. */
    double *values, *intakes;
} outlet;

/* It also feeds the inlet. */
static vf_status find_outlet(outlet *o)
{
    vf_scalar *field = &o->solute->field;
    vf_context *context = field->solver->device->context;
    VF_TRY(VF_ALLOCATE(context, o->cells, field->contact_count, "the outlet"));
    VF_TRY(VF_ALLOCATE(context, o->rows, field->contact_count, "the outlet"));
    VF_TRY(VF_ALLOCATE(context, o->values, field->contact_count, "the outlet"));
    VF_TRY(VF_ALLOCATE(context, o->intakes, field->first_solid_row, "the outlet"));
    for (size_t i = 0; i < field->contact_count; i++) {
        const vf_contact_side *contact = &field->contacts[i];
        const bool is_outlet = contact->owner % 2;
        *vf_scalar_setting(field, VF_ROW_ENTERING, contact->row) = !is_outlet;
        o->cells[o->count] = contact->cell;
        o->rows[o->count] = contact->row;
        o->count += is_outlet;
    }
    return vf_scalar_set_rows(field);
}

static vf_status read_outlet(const outlet *o, double *concentration)
{
    vf_scalar *field = &o->solute->field;
    double sums[2] = {0};
    VF_TRY(vf_scalar_fetch(field, o->cells, o->count, o->values));
    VF_TRY(vf_scalar_read_intakes(field, o->intakes));
    for (size_t i = 0; i < o->count; i++) {
        const double outflow = fmax(-o->intakes[o->rows[i]], 0);
        sums[0] += outflow * o->values[i];
        sums[1] += outflow;
    }
    VF_TRY(vf_comm_sum(field->solver->device->context, sums, 2));
    *concentration = sums[0] / sums[1];
    return VF_OK;
}

/* Returns (V − 1)/√V for the pore volumes V at which the curve first reaches a level, or NaN. */
static double arrival_of(const vf_breakthrough *b, double level)
{
    for (int64_t i = 1; i < b->count; i++)
        if (b->outlet[i] >= level) {
            const double back = (b->outlet[i] - level) / (b->outlet[i] - b->outlet[i - 1]);
            const double volumes = ((double)i - back) / VF_READINGS_PER_VOLUME;
            return (volumes - 1) / sqrt(volumes);
        }
    return NAN;
}

/* In an endless column, the outlet has ½ erfc(−√(UL/4D) (V − 1)/√V). Returns D/UL, which the steps'
 * lag, in pore volumes, has lowered by itself. */
static double fit_front(const vf_breakthrough *b, double lag)
{
    const double width = arrival_of(b, VF_FRONT_TOP) - arrival_of(b, VF_FRONT_FOOT);
    const double peclet = pow(FRONT_WIDTH / width, 2) - CLOSED_ENDS;
    return peclet >= LEAST_SAMPLE_PECLET ? 1 / peclet + lag : NAN;
}

static vf_status take_steps(vf_scalar *field, const vf_carrying *carrying, int64_t steps,
                            const char *name, double concentration)
{
    for (int64_t step = 0; step < steps; step++) {
        VF_TRY(vf_scalar_step(field, carrying));
        if (field->steps % 100 == 0)
            VF_TRY(vf_progress(field->solver->device->context, -1, "%s: step %s, outlet %.4f", name,
                               vf_text_count((uint64_t)field->steps).text, concentration));
    }
    return VF_OK;
}

static vf_status follow(const outlet *o, const vf_solute_goal *goal, int64_t readings,
                        vf_breakthrough *found)
{
    vf_solute *s = o->solute;
    vf_scalar *field = &s->field;
    const vf_domain *domain = s->solver->domain;
    const double length = (double)domain->pores->whole[s->axis], volume_time = length / goal->speed,
                 interval = volume_time / VF_READINGS_PER_VOLUME;
    const double longest = fmin(COURANT_NUMBER * s->speed / (goal->speed * s->top_speed),
                                sqrt(MOST_LAG * volume_time / (3 * VF_SOLUTE_DIFFUSIVITY)));
    const int64_t steps = (int64_t)ceil(interval / longest);
    const vf_carrying carrying = {interval / (double)steps, .flow_scale = goal->speed / s->speed};
    double stored = 0;
    VF_TRY(vf_scalar_clear(field));
    for (found->count = 1; found->count <= readings && field->steps < goal->max_steps;) {
        double *reading = &found->outlet[found->count++];
        vf_stock stock;
        VF_TRY(take_steps(field, &carrying, steps, goal->name, reading[-1]));
        VF_TRY(read_outlet(o, reading));
        VF_TRY(vf_scalar_take_stock(field, &stock));
        if (!isfinite(stock.sum))
            return VF_FAIL(s->solver->device->context, VF_DIVERGED,
                           "the solute diverged at %s; a finer --resample resolves it", goal->name);
        const double held = stock.sum / domain->all_cells;
        stored += (1 - (reading[-1] + *reading) / 2) / VF_READINGS_PER_VOLUME;
        found->mass_error = fabs(held - stored);
        found->overshoot = fmax(found->overshoot, fmax(-stock.least, stock.most - 1));
        if (fmax(1 - *reading, (1 - held) / 10) < LEAST_REMAINDER)
            break;
    }
    const double lag = 3 * VF_SOLUTE_DIFFUSIVITY * pow(carrying.time_step, 2) / volume_time;
    found->steps = field->steps;
    found->ratio = fit_front(found, lag) * goal->speed * length / VF_SOLUTE_DIFFUSIVITY;
    return VF_OK;
}

vf_status vf_breakthrough_follow(vf_solute *solute, const vf_solute_goal *goal, double pore_volumes,
                                 vf_breakthrough *found)
{
    outlet o = {.solute = solute};
    *found = (vf_breakthrough){0};
    vf_status status = find_outlet(&o);
    if (status == VF_OK)
        status = follow(&o, goal, llround(pore_volumes * VF_READINGS_PER_VOLUME), found);
    free(o.cells);
    free(o.rows);
    free(o.values);
    free(o.intakes);
    return status;
}
