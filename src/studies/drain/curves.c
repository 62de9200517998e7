/* The first rank finds the displacements, and every rank lists their states from the counts. */
#include "base/arena.h"
#include "base/memory.h"
#include "image/morphology/balls.h"
#include "image/morphology/distance.h"
#include "models/capillary/invasion.h"
#include "studies/drain/study.h"

#include <stdlib.h>

/* These are the values that laboratories use for mercury against its vapour. The angle is the
 * supplement of 140°. */
#define MERCURY_TENSION 0.485
#define MERCURY_ANGLE 40.0

enum { DISTANCES, MERCURY, DRAINAGE, IMBIBITION, HISTOGRAMS };

typedef struct {
    uint32_t top;
    uint64_t *counts[HISTOGRAMS]; /* They count the cells that have each number. */
    vf_bit_planes spare;
} histograms;

static vf_status displace(vf_drain_study *study, histograms *h)
{
    vf_context *context = study->context;
    const vf_mask *pores = &study->space.gathered.mask;
    vf_bit_planes *distances = &study->space.distances;
    const vf_invasion mercury = {pores, distances, .inlets = vf_faces_of_box(pores->size)};
    const vf_invasion invasion = {pores, distances, VF_LOW_FACE(study->axis),
                                  VF_HIGH_FACE(study->axis),
                                  study->options.trapping == VF_TRAPPING_ON};
    VF_TRY(vf_distance_transform(context, pores, distances));
    h->top = vf_bit_planes_top(distances);
    VF_TRY(vf_bit_planes_count(context, distances, &h->counts[DISTANCES]));
    VF_TRY(vf_pore_space_find_throat(context, &study->space, study->axis, &study->throat2));
    VF_TRY(vf_invasion_drain(context, &mercury, &h->spare));
    VF_TRY(vf_bit_planes_count(context, &h->spare, &h->counts[MERCURY]));
    vf_bit_planes_free(&h->spare);
    VF_TRY(vf_invasion_drain(context, &invasion, &study->drainage));
    VF_TRY(vf_bit_planes_count(context, &study->drainage, &h->counts[DRAINAGE]));
    VF_TRY(vf_balls_fill(context, distances, &h->spare));
    vf_bit_planes_free(distances);
    VF_TRY(vf_invasion_imbibe(context, &invasion, &study->drainage, &h->spare, &study->imbibition));
    return vf_bit_planes_count(context, &study->imbibition, &h->counts[IMBIBITION]);
}

/* Afterwards, all but the distances' histogram count the cells that have at least each number. */
static vf_status share(vf_drain_study *study, histograms *h)
{
    vf_context *context = study->context;
    VF_TRY(vf_comm_broadcast(context, &h->top, sizeof h->top));
    VF_TRY(vf_comm_broadcast(context, &study->throat2, sizeof study->throat2));
    const uint64_t numbers = (uint64_t)h->top + 1;
    for (int i = 0; i < HISTOGRAMS; i++) {
        if (!h->counts[i])
            VF_TRY(VF_ALLOCATE(context, h->counts[i], numbers, "a histogram"));
        VF_TRY(vf_comm_broadcast(context, h->counts[i], numbers * sizeof **h->counts));
        for (uint32_t number = h->top; number > 0 && i != DISTANCES; number--)
            h->counts[i][number - 1] += h->counts[i][number];
    }
    return VF_OK;
}

static double pressure_at(const vf_drain_study *study, bool is_mercury, double radius2)
{
    const double tension = is_mercury ? MERCURY_TENSION : study->options.tension;
    const double angle = is_mercury ? MERCURY_ANGLE : study->options.angle;
    return 2 * tension * cos(angle * M_PI / 180) / (sqrt(radius2) * study->result->voxel_size);
}

static vf_drain_point point_at(const vf_drain_study *study, const histograms *h, int curve,
                               uint32_t square)
{
    const vf_pore_space *space = &study->space;
    const double radius2 = vf_pore_space_voxels2(space, square);
    const double pores = round(space->masks.porosity * space->masks.cells);
    const int64_t invaded = (int64_t)h->counts[curve][square];
    return (vf_drain_point){radius2,
                            (pores - (double)invaded) / pores,
                            pressure_at(study, curve == MERCURY, radius2),
                            invaded,
                            NAN,
                            NAN,
                            NAN,
                            vf_pore_space_is_unresolved(space, radius2) ? VF_DOUBT_GRID : 0};
}

static vf_status list_states(vf_drain_study *study, const histograms *h)
{
    vf_context *context = study->context;
    vf_drain_result *result = study->result;
    for (uint32_t square = h->top; square > 0; square--) {
        if (h->counts[DISTANCES][square] == 0)
            continue;
        const vf_drain_point drained = point_at(study, h, DRAINAGE, square),
                             injected = point_at(study, h, MERCURY, square);
        VF_TRY(VF_LIST_ADD(context, result, drainage, drainage_count, drained));
        VF_TRY(VF_LIST_ADD(context, result, mercury, mercury_count, injected));
        study->beyond2 = VF_MAX(study->beyond2, square + 1);
        result->residual_wetting = drained.sw;
    }
    for (uint32_t square = 1; square <= study->beyond2; square++) {
        if (h->counts[DISTANCES][square] == 0 && square < study->beyond2)
            continue;
        const vf_drain_point imbibed = point_at(study, h, IMBIBITION, square);
        VF_TRY(VF_LIST_ADD(context, result, imbibition, imbibition_count, imbibed));
        result->residual_non_wetting = 1 - imbibed.sw;
    }
    /* With no way out, nothing is displaced and so nothing is left behind. */
    if (study->throat2 == 0 && study->options.trapping == VF_TRAPPING_ON)
        result->residual_wetting = result->residual_non_wetting = NAN;
    const double critical2 = vf_pore_space_voxels2(&study->space, study->throat2);
    result->critical_radius = sqrt(critical2);
    result->breakthrough_pc = study->throat2 ? pressure_at(study, false, critical2) : NAN;
    return VF_OK;
}

vf_status vf_drain_find_curves(vf_drain_study *study)
{
    histograms h = {0};
    vf_status status = vf_context_rank(study->context) == 0 ? displace(study, &h) : VF_OK;
    if (status == VF_OK)
        status = share(study, &h);
    if (status == VF_OK)
        status = list_states(study, &h);
    for (int i = 0; i < HISTOGRAMS; i++)
        free(h.counts[i]);
    vf_bit_planes_free(&h.spare);
    return status;
}
