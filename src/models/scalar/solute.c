/* Finds a sample's dispersion coefficient and its breakthrough curve.
 *
 * Far from its start, a solute has the profile c = x − Ut + B, with B periodic (Brenner, 1980). So
 * B is stepped until it is steady, under a unit slope and the source U. The coefficient is the mean
 * of D |∇c|², which is then linear in B. */
#include "models/scalar/solute.h"

#include "base/memory.h"
#include "base/text.h"
#include "domain/halo_index.h"

#include <math.h>
#include <stdlib.h>

/* The fastest cell moves this far in a step. The scheme is stable up to 0.57. */
#define COURANT_NUMBER 0.4
/* The sources are what the first step of this length adds, over that time. */
#define INSTANT 1e-9
/* Each reading comes after this many times the steps of the last, so eight of them span a half. */
#define READING_GROWTH 1.09
enum { SPANNED_READINGS = 9, FIRST_READING_STEPS = 40 };
/* A curve ends once this little of the step has still to arrive. */
#define LEAST_REMAINDER 1e-3
/* The steps lag by 3 D Δt², which is kept to this share of the time of a pore volume. */
#define MOST_LAG 2e-3
/* A curve is fitted only if so little is left, and if the flow outruns diffusion along the sample.
 */
#define MOST_FITTED_REMAINDER 0.01
#define LEAST_SAMPLE_PECLET 2.0

/* The mirror image's flow and slope are both reversed, in the sample's coordinates. */
static vf_status step_halves(vf_solute *s, vf_carrying carrying)
{
    for (int half = 0; half < 2; half++) {
        carrying.mirrored = &s->halves[1 - half];
        VF_TRY(vf_scalar_step(&s->halves[half], &carrying));
        carrying.flow_scale = -carrying.flow_scale;
        carrying.slope = -carrying.slope;
    }
    return VF_OK;
}

static vf_status clear_halves(vf_solute *s)
{
    VF_TRY(vf_scalar_clear(&s->halves[0]));
    return vf_scalar_clear(&s->halves[1]);
}

/* The two halves gain the flow's part alike, and diffusion's part with opposite signs. A reading is
 * the mean of a step's change and 0, and a step spans twice its time. */
static vf_status find_sources(vf_solute *s, double flow_scale)
{
    const vf_domain *domain = s->solver->domain;
    float *of_flow = s->sources[0], *of_diffusion = s->sources[1];
    VF_TRY(step_halves(s, (vf_carrying){INSTANT, flow_scale, .slope = 1}));
    for (int half = 0; half < 2; half++) {
        VF_TRY(vf_scalar_fetch(&s->halves[half], s->cells, domain->cells, s->values));
        for (uint32_t i = 0; i < domain->cells; i++) {
            const double gain = s->values[i] / INSTANT / 2;
            of_flow[i] += (float)(gain / flow_scale);
            of_diffusion[i] += (float)(half ? -gain : gain);
            s->speed -= gain / flow_scale / domain->all_cells;
        }
    }
    return vf_comm_sum(s->solver->device->context, &s->speed, 1);
}

/* Each link is counted from both ends, and one through an end face leads to the mirror image. */
static vf_status count_links(vf_solute *s, const vf_box *box)
{
    const vf_domain *domain = s->solver->domain;
    const vf_part *part = domain->pores;
    vf_halo_index halo;
    const vf_status status = vf_halo_index_create(s->solver->device->context, part, box, &halo);
    double links = 0;
    for (int64_t voxel = 0; voxel < (int64_t)vf_voxel_count(part->own.size) && status == VF_OK;
         voxel++) {
        const int64_t *size = part->own.size, at[3] = {voxel % size[0], voxel / size[0] % size[1],
                                                       voxel / size[0] / size[1]};
        for (int q = 1 + 2 * s->axis; q <= 2 + 2 * s->axis && vf_mask_get(&part->mask, at); q++)
            links += vf_box_follow(&domain->box, &part->mask, at, q).open ||
                     vf_halo_index_find(&halo, at, q) >= 0;
    }
    vf_halo_index_free(&halo);
    VF_TRY(status);
    s->free_links = links / 2 / domain->all_cells;
    return vf_comm_sum(s->solver->device->context, &s->free_links, 1);
}

vf_status vf_solute_create(vf_solver *solver, const vf_box *box, int axis, vf_solute *solute)
{
    vf_context *context = solver->device->context;
    const vf_domain *domain = solver->domain;
    vf_owner faces[VF_FACES] = {0};
    vf_tally tally;
    *solute = (vf_solute){solver, .axis = axis};
    for (int end = 0; end < 2; end++)
        faces[2 * axis + end] = (vf_owner){.is_open = true, .has_contacts = true};
    const vf_scalar_plan plan = {box, VF_SOLUTE_DIFFUSIVITY, axis, .owners = faces};
    for (int half = 0; half < 2; half++) {
        VF_TRY(vf_scalar_create(solver, &plan, &solute->halves[half]));
        VF_TRY(VF_ALLOCATE(context, solute->sources[half], domain->cells, "the solute"));
    }
    VF_TRY(VF_ALLOCATE(context, solute->cells, domain->cells, "the solute"));
    VF_TRY(VF_ALLOCATE(context, solute->values, domain->cells + 1, "the solute"));
    for (uint32_t i = 0, interior = domain->numbers.ranges[VF_INTERIOR].count; i < domain->cells;
         i++)
        solute->cells[i] = i < interior ? i : domain->numbers.first[VF_BOUNDARY] + i - interior;
    VF_TRY(vf_solver_tally(solver, &tally));
    solute->top_speed = sqrt(tally.largest);
    VF_TRY(find_sources(solute, domain->all_cells / tally.velocity[axis]));
    return count_links(solute, box);
}

void vf_solute_free(vf_solute *solute)
{
    for (int half = 0; half < 2; half++) {
        vf_scalar_free(&solute->halves[half]);
        free(solute->sources[half]);
    }
    free(solute->cells);
    free(solute->values);
    *solute = (vf_solute){0};
}

static double length_of(const vf_solute *s)
{
    return (double)s->solver->domain->pores->whole[s->axis];
}

static double longest_step(const vf_solute *s, double speed)
{
    return COURANT_NUMBER * s->speed / (speed * s->top_speed);
}

static vf_status show_progress(const vf_solute *s, const vf_solute_goal *goal, const char *what,
                               double value)
{
    return vf_progress(s->solver->device->context, -1, "%s: step %s, %s %.4g", goal->name,
                       vf_text_count((uint64_t)s->halves[0].steps).text, what, value);
}

/* ---- The dispersion coefficient ---- */

/* Each half's B is weighted by the other's source. */
static vf_status read_ratio(vf_solute *s, double flow_scale, double *ratio)
{
    const vf_domain *domain = s->solver->domain;
    double sum = 0;
    for (int half = 0; half < 2; half++) {
        VF_TRY(vf_scalar_fetch(&s->halves[half], s->cells, domain->cells, s->values));
        for (uint32_t i = 0; i < domain->cells; i++)
            sum += s->values[i] * (flow_scale * (s->sources[0][i] + s->speed) +
                                   (half ? 1.0 : -1.0) * s->sources[1][i]);
    }
    VF_TRY(vf_comm_sum(s->solver->device->context, &sum, 1));
    *ratio = s->free_links + sum / (2 * domain->all_cells * VF_SOLUTE_DIFFUSIVITY);
    return VF_OK;
}

/* In slow flow, the step is the one at which the sample's slowest mode is critically damped. The
 * coefficient is not judged before a solute has had time to cross a pore. */
vf_status vf_solute_disperse(vf_solute *solute, const vf_solute_goal *goal, vf_dispersion *found)
{
    const vf_domain *domain = solute->solver->domain;
    const vf_carrying carrying = {
        fmin(longest_step(solute, goal->speed),
             length_of(solute) / (M_PI * sqrt(12) * VF_SOLUTE_DIFFUSIVITY)),
        goal->speed / solute->speed, 1, .source = goal->speed};
    const double crossing = pow(domain->all_cells / domain->wall_area, 2) / VF_SOLUTE_DIFFUSIVITY;
    const int64_t *steps = &solute->halves[0].steps;
    double ratios[SPANNED_READINGS] = {0};
    *found = (vf_dispersion){0};
    VF_TRY(clear_halves(solute));
    for (int reading = 0; !found->converged && *steps < goal->max_steps; reading++) {
        const double due = FIRST_READING_STEPS * pow(READING_GROWTH, reading);
        while ((double)*steps < fmin(due, (double)goal->max_steps)) {
            VF_TRY(step_halves(solute, carrying));
            VF_TRY(*steps % 100 ? VF_OK : show_progress(solute, goal, "D/Dm", found->ratio));
        }
        VF_TRY(read_ratio(solute, carrying.flow_scale, &found->ratio));
        if (!isfinite(found->ratio))
            return VF_FAIL(solute->solver->device->context, VF_DIVERGED,
                           "the solute diverged at %s; a finer --resample resolves it", goal->name);
        ratios[reading % SPANNED_READINGS] = found->ratio;
        found->error = 0;
        for (int i = 0; i < SPANNED_READINGS; i++)
            found->error = fmax(found->error, fabs(ratios[i] / found->ratio - 1));
        found->steps = *steps;
        found->converged =
            found->error <= goal->tolerance && (double)*steps * carrying.time_step > crossing;
    }
    return VF_OK;
}

/* ---- The breakthrough curve ---- */

static vf_status read_outlet(vf_solute *s, uint32_t *cells, double *intakes, double *concentration)
{
    vf_scalar *field = &s->halves[0];
    double sums[2] = {0};
    size_t count = 0;
    for (const vf_contact_side *c = field->contacts; c < field->contacts + field->contact_count;
         c++)
        if (c->owner % 2)
            cells[count++] = c->cell;
    VF_TRY(vf_scalar_fetch(field, cells, count, s->values));
    VF_TRY(vf_scalar_read_intakes(field, intakes));
    count = 0;
    for (const vf_contact_side *c = field->contacts; c < field->contacts + field->contact_count;
         c++)
        if (c->owner % 2) {
            sums[0] += fmin(intakes[c->row], 0) * s->values[count++];
            sums[1] += fmin(intakes[c->row], 0);
        }
    VF_TRY(vf_comm_sum(s->solver->device->context, sums, 2));
    *concentration = sums[0] / sums[1];
    return VF_OK;
}

/* The arrivals in a vessel with closed ends have the variance 2/P − 2(1 − exp(−P))/P², in pore
 * volumes, where P = UL/D (van der Laan, 1958). The curve's tail is taken as exponential. `lag` is
 * in pore volumes too, and has lowered the variance by twice itself. */
static double fit_sample_peclet(const vf_breakthrough *b, double lag)
{
    const double interval = 1.0 / VF_READINGS_PER_VOLUME, end = (double)(b->count - 1) * interval;
    const int64_t back = (b->count - 1) / 8;
    const double left = fmax(1 - b->outlet[b->count - 1], 0),
                 before = 1 - b->outlet[b->count - 1 - back];
    const double decay =
        before > left && left > 0 ? (double)back * interval / log(before / left) : 0;
    double mean = left * decay, square = 2 * left * decay * (end + decay) + interval * interval / 6;
    for (int64_t i = 0; i < b->count; i++) {
        const double weight =
            (i == 0 || i == b->count - 1 ? 0.5 : 1) * interval * (1 - b->outlet[i]);
        mean += weight;
        square += 2 * (double)i * interval * weight;
    }
    const double variance = square / (mean * mean) - 1 + 2 * lag;
    double peclet = 2 / variance;
    for (int i = 0; i < 100 && peclet > LEAST_SAMPLE_PECLET; i++)
        peclet = 2 * (1 + expm1(-peclet) / peclet) / variance;
    return left < MOST_FITTED_REMAINDER && peclet > LEAST_SAMPLE_PECLET ? peclet : NAN;
}

static vf_status follow_curve(vf_solute *s, const vf_solute_goal *goal, uint32_t *cells,
                              double *intakes, vf_breakthrough *found)
{
    vf_scalar *field = &s->halves[0];
    const double volume_time = length_of(s) / goal->speed,
                 interval = volume_time / VF_READINGS_PER_VOLUME;
    const double longest = fmin(longest_step(s, goal->speed),
                                sqrt(MOST_LAG * volume_time / (3 * VF_SOLUTE_DIFFUSIVITY)));
    const int64_t reading_steps = (int64_t)ceil(interval / longest);
    const vf_carrying carrying = {interval / (double)reading_steps,
                                  .flow_scale = goal->speed / s->speed};
    double stored = 0;
    for (found->count = 1; found->count < VF_MOST_READINGS && field->steps < goal->max_steps;) {
        double *outlet = &found->outlet[found->count++];
        vf_stock stock;
        for (int64_t step = 0; step < reading_steps; step++) {
            VF_TRY(vf_scalar_step(field, &carrying));
            VF_TRY(field->steps % 100 ? VF_OK : show_progress(s, goal, "outlet", outlet[-1]));
        }
        VF_TRY(read_outlet(s, cells, intakes, outlet));
        VF_TRY(vf_scalar_take_stock(field, &stock));
        const double held = stock.sum / s->solver->domain->all_cells;
        stored += (1 - (outlet[-1] + *outlet) / 2) / VF_READINGS_PER_VOLUME;
        found->mass_error = fabs(held - stored);
        found->overshoot = fmax(found->overshoot, fmax(-stock.least, stock.most - 1));
        if (fmax(1 - *outlet, (1 - held) / 10) < LEAST_REMAINDER)
            break;
    }
    found->steps = field->steps;
    const double lag =
        3 * VF_SOLUTE_DIFFUSIVITY * s->free_links * pow(carrying.time_step, 2) / volume_time;
    found->ratio =
        goal->speed * length_of(s) / fit_sample_peclet(found, lag) / VF_SOLUTE_DIFFUSIVITY;
    return VF_OK;
}

vf_status vf_solute_break_through(vf_solute *solute, const vf_solute_goal *goal,
                                  vf_breakthrough *found)
{
    vf_context *context = solute->solver->device->context;
    vf_scalar *field = &solute->halves[0];
    uint32_t *cells = NULL;
    double *intakes = NULL;
    *found = (vf_breakthrough){0};
    for (const vf_contact_side *c = field->contacts; c < field->contacts + field->contact_count;
         c++)
        *vf_scalar_setting(field, VF_ROW_ENTERING, c->row) = c->owner % 2 == 0;
    VF_TRY(vf_scalar_set_rows(field));
    VF_TRY(vf_scalar_clear(field));
    vf_status status = VF_ALLOCATE(context, cells, field->contact_count, "the outlet");
    if (status == VF_OK)
        status = VF_ALLOCATE(context, intakes, field->first_solid_row, "the outlet");
    if (status == VF_OK)
        status = follow_curve(solute, goal, cells, intakes, found);
    free(cells);
    free(intakes);
    return status;
}
