/* Solves some states of a displacement for each fluid, with the other as solid. Each flow starts
 * from its own coarser grid, which takes fewer steps than a start from the last state's flow. */
#include "backends/keeper.h"
#include "base/arena.h"
#include "base/memory.h"
#include "domain/connectivity.h"
#include "image/morphology/measures.h"
#include "studies/common/relay.h"
#include "studies/conduct/conduct.h"
#include "studies/drain/study.h"
#include "studies/perm/perm.h"

#include <stdlib.h>

/* Where fluid is trapped, the imbibition keeps the states that the drainage's share leaves. */
enum { MOST_STATES = 10, DRAINAGE_SHARE = 7 };
#define LEAST_SPACING 0.02
#define FLOW_TOLERANCE 2e-3
/* A state is uneven if the quarters at its two ends differ by more than this in saturation. */
#define MOST_UNEVENNESS 0.2
/* Throats of fewer cells than this give a grid error in k of over 10%. */
#define THIN_THROAT 3.0
/* Films would join the wetting fluid that the grid shows as cut off. They matter once that is this
 * share of it. */
#define MOST_CUT_OFF 0.1

typedef struct {
    vf_drain_point *point;
    const vf_bit_planes *displacement;
} state;

typedef struct {
    vf_drain_study *study;
    state states[MOST_STATES];
    int count;
    /* Its pores are the fluid in hand, and it borrows the sample's outline. */
    vf_sample_masks fluid;
    vf_part invaded;  /* The first rank has all of it. */
    double connected; /* So many of the pores lie on a path. */
    double conductivity;
    bool has_converged;
} series;

/* Each state is the one whose saturation is furthest from the start's and from those chosen. */
static void choose_states(series *s, const vf_drain_point *const *points, size_t count,
                          double start, const vf_bit_planes *displacement, int most)
{
    const int first = s->count;
    while (s->count < most) {
        const vf_drain_point *best = NULL;
        double widest = s->count == 0 ? 0 : LEAST_SPACING;
        for (size_t i = 0; i < count; i++) {
            double gap = fabs(points[i]->sw - start);
            for (int j = first; j < s->count; j++)
                gap = fmin(gap, fabs(points[i]->sw - s->states[j].point->sw));
            best = gap > widest ? points[i] : best;
            widest = fmax(widest, gap);
        }
        if (!best)
            break;
        s->states[s->count++] = (state){(vf_drain_point *)best, displacement};
    }
}

static double dryness_between(const double *invaded, const double *pores, int64_t first,
                              int64_t end)
{
    double dry = 0, all = 0;
    for (int64_t layer = first; layer < end; layer++) {
        dry += invaded[layer];
        all += pores[layer];
    }
    return dry / all;
}

static vf_status measure_unevenness(const series *s, double *difference)
{
    vf_context *context = s->study->context;
    const int64_t layers = s->invaded.whole[s->study->axis], quarter = (layers + 3) / 4;
    double *invaded = NULL;
    VF_TRY(VF_ALLOCATE(context, invaded, 2 * (uint64_t)layers, "a profile"));
    double *pores = invaded + layers;
    vf_mask_count_layers(context, &s->invaded.mask, s->study->axis, invaded);
    vf_mask_count_layers(context, &s->study->space.gathered.mask, s->study->axis, pores);
    *difference = fabs(dryness_between(invaded, pores, 0, quarter) -
                       dryness_between(invaded, pores, layers - quarter, layers));
    free(invaded);
    return VF_OK;
}

/* Makes the state's non-wetting fluid the one in hand. */
static vf_status take_state(series *s, const state *chosen)
{
    vf_context *context = s->study->context;
    const vf_pore_space *space = &s->study->space;
    const double cells2 = chosen->point->radius2 / vf_pore_space_voxels2(space, 1);
    double unevenness = 0;
    if (vf_context_rank(context) == 0) {
        vf_bit_planes_select(context, chosen->displacement, (uint32_t)lround(cells2),
                             &s->invaded.mask);
        VF_TRY(measure_unevenness(s, &unevenness));
    }
    VF_TRY(vf_comm_max(context, &unevenness, 1));
    chosen->point->doubts |= unevenness > MOST_UNEVENNESS ? VF_DOUBT_UNEVEN : 0;
    vf_part_free(&s->fluid.pores);
    VF_TRY(vf_part_create(context, s->invaded.whole, space->masks.pores.extents, &s->fluid.pores));
    return vf_part_redistribute(context, &s->invaded, &s->fluid.pores);
}

/* A path through voxel edges alone is a leak of the grid, and does not count. */
static vf_status count_connected(const series *s, const vf_sample_masks *fluid, double *cells)
{
    vf_context *context = s->study->context;
    vf_part connected = {0};
    vf_status status =
        vf_connectivity_select(context, &fluid->pores, &(vf_box){.face = {VF_FACE_WALL}},
                               s->study->axis, VF_CONTACT_FACES, &connected);
    if (status == VF_OK)
        status = vf_part_count(context, &connected, cells);
    vf_part_free(&connected);
    return status;
}

static vf_shared_work share_work(const series *s, const vf_sample_masks *fluid)
{
    return (vf_shared_work){s->study->device, NULL, &s->study->space.sample, fluid};
}

static vf_status tolerate(series *s, vf_status status, unsigned *doubts)
{
    *doubts |= status == VF_NOT_CONVERGED ? VF_DOUBT_SOLVER : 0;
    s->has_converged &= status != VF_NOT_CONVERGED;
    return status == VF_NOT_CONVERGED ? VF_OK : status;
}

static vf_status solve_flow(series *s, const vf_sample_masks *fluid, unsigned doubt_if_thin,
                            vf_perm_axis *flow, unsigned *doubts)
{
    const vf_sample *sample = &s->study->space.sample;
    const vf_perm_options options = {sizeof options, .sample = &sample->options,
                                     .axes = s->study->options.axis, .tolerance = FLOW_TOLERANCE};
    vf_perm_result *result = NULL;
    const vf_status status =
        vf_perm_in_batch(s->study->context, share_work(s, fluid), sample->image, &options, &result);
    *flow = result && result->axis[s->study->axis] ? *result->axis[s->study->axis]
                                                   : (vf_perm_axis){.k_voxel2 = NAN};
    *doubts |= flow->throat_width * sample->options.resample < THIN_THROAT ? doubt_if_thin : 0;
    vf_perm_result_free(result);
    return tolerate(s, status, doubts);
}

static vf_status solve_conduction(series *s, const vf_sample_masks *fluid, double *conductivity,
                                  unsigned *doubts)
{
    const vf_sample *sample = &s->study->space.sample;
    const vf_conduct_options options = {sizeof options, .sample = &sample->options,
                                        .axes = s->study->options.axis};
    vf_conduct_result *result = NULL;
    const vf_status status = vf_conduct_in_batch(s->study->context, share_work(s, fluid),
                                                 sample->image, &options, &result);
    *conductivity =
        result && result->axis[s->study->axis] ? result->axis[s->study->axis]->effective : NAN;
    vf_conduct_result_free(result);
    return tolerate(s, status, doubts);
}

static vf_status solve_full(series *s)
{
    vf_drain_result *result = s->study->result;
    const vf_sample_masks *all = &s->study->space.masks;
    vf_perm_axis flow;
    unsigned doubts = 0;
    VF_TRY(count_connected(s, all, &s->connected));
    VF_TRY(solve_flow(s, all, 0, &flow, &doubts));
    VF_TRY(solve_conduction(s, all, &s->conductivity, &doubts));
    result->k_voxel2 = flow.k_voxel2;
    result->k_mD = flow.k_mD;
    result->formation_factor = 1 / s->conductivity;
    return VF_OK;
}

/* Gives the relative permeability of the fluid in hand, and counts its cells on a path. */
static vf_status solve_fluid(series *s, unsigned doubt_if_thin, double *kr, double *connected,
                             unsigned *doubts)
{
    vf_perm_axis flow = {0};
    VF_TRY(count_connected(s, &s->fluid, connected));
    VF_TRY(*connected > 0 ? solve_flow(s, &s->fluid, doubt_if_thin, &flow, doubts) : VF_OK);
    *kr = flow.k_voxel2 / s->study->result->k_voxel2;
    return VF_OK;
}

/* A state that is interrupted stays unsolved as a whole. */
static vf_status solve_state(series *s, const state *chosen)
{
    double connected = 0, conductivity = NAN;
    VF_TRY(take_state(s, chosen));
    vf_drain_point point = *chosen->point;
    VF_TRY(solve_fluid(s, VF_DOUBT_THIN_NON_WETTING, &point.krn, &connected, &point.doubts));
    vf_mask_invert(&s->fluid.pores.mask);
    vf_mask_intersect(&s->fluid.pores.mask, &s->study->space.masks.pores.mask);
    VF_TRY(solve_fluid(s, VF_DOUBT_THIN_WETTING, &point.krw, &connected, &point.doubts));
    /* The pores that were never on a path hold wetting fluid that no film would reach. */
    const double reachable = s->connected - (double)point.invaded_cells;
    point.doubts |= connected < (1 - MOST_CUT_OFF) * reachable ? VF_DOUBT_FILMS : 0;
    VF_TRY(connected > 0 ? solve_conduction(s, &s->fluid, &conductivity, &point.doubts) : VF_OK);
    point.resistivity_index = s->conductivity / conductivity;
    *chosen->point = point;
    return VF_OK;
}

static vf_status solve_all(series *s)
{
    vf_context *context = s->study->context;
    const vf_part *gathered = &s->study->space.gathered;
    vf_relay relay;
    VF_TRY(vf_part_create(context, gathered->whole, gathered->extents, &s->invaded));
    vf_relay_begin(context, &relay, "full of one fluid");
    vf_status status = solve_full(s);
    vf_relay_end(context, &relay);
    for (int i = 0; i < s->count && status == VF_OK; i++) {
        vf_relay_begin(context, &relay, "state %d of %d", i + 1, s->count);
        status = solve_state(s, &s->states[i]);
        vf_relay_end(context, &relay);
    }
    return status;
}

/* Gives the least and the greatest saturation, in percent, at which the drainage has a doubt. */
static bool find_doubted(const series *s, unsigned doubt, double *least, double *greatest)
{
    *least = *greatest = NAN;
    for (const state *chosen = s->states; chosen < s->states + s->count; chosen++)
        if (chosen->point->doubts & doubt && chosen->displacement == &s->study->drainage) {
            *least = fmin(*least, 100 * chosen->point->sw);
            *greatest = fmax(*greatest, 100 * chosen->point->sw);
        }
    return isfinite(*least);
}

static vf_status warn(const series *s)
{
    vf_drain_result *result = s->study->result;
    vf_warnings warnings = {0};
    double least, greatest;
    if (find_doubted(s, VF_DOUBT_UNEVEN, &least, &greatest))
        vf_warnings_add(&warnings,
                        "down to a wetting saturation of %.0f%%, the inlet's end is much drier "
                        "than the outlet's and holds that fluid back: its kr is too low, and the "
                        "resistivity index and the fitted exponents too high",
                        least);
    if (find_doubted(s, VF_DOUBT_FILMS, &least, &greatest))
        vf_warnings_add(
            &warnings,
            "the grid resolves no films, so from a wetting saturation of %.0f%% down, that fluid "
            "is cut off too soon: its kr is too low and the resistivity index too high%s",
            greatest,
            result->options->trapping == VF_TRAPPING_ON
                ? "; where it is trapped, it also lowers the other fluid's kr"
                : "");
    return vf_warnings_issue(s->study->context, &warnings, result, &result->warnings,
                             &result->warning_count);
}

vf_status vf_drain_solve_states(vf_drain_study *study)
{
    vf_context *context = study->context;
    vf_drain_result *result = study->result;
    const bool traps = study->options.trapping == VF_TRAPPING_ON;
    series s = {study, .fluid = study->space.masks, .has_converged = true};
    s.fluid.pores = (vf_part){0};
    VF_TRY(vf_keeper_await(context));
    vf_device_announce(study->device);
    result->backend = study->device->backend_name;
    if (!(result->device = vf_arena_text(context, result, study->device->info.name)))
        return VF_NO_MEMORY;
    choose_states(&s, result->drainage, result->drainage_count, 1, &study->drainage,
                  traps ? DRAINAGE_SHARE : MOST_STATES);
    if (traps)
        choose_states(&s, result->imbibition, result->imbibition_count, result->residual_wetting,
                      &study->imbibition, MOST_STATES);
    const vf_status status = solve_all(&s);
    vf_part_free(&s.fluid.pores);
    vf_part_free(&s.invaded);
    VF_TRY(status);
    VF_TRY(warn(&s));
    return s.has_converged ? VF_OK
                           : VF_FAIL(context, VF_NOT_CONVERGED,
                                     "some solves did not converge; their states are marked");
}
