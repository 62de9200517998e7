/* The representative-volume study: how porosity and a study's result scatter over sub-cubes of each
 * size. */
#include "base/memory.h"
#include "base/random.h"
#include "base/text.h"
#include "studies/batch/batch.h"
#include "studies/batch/rev_warnings.h"
#include "studies/batch/verdict.h"
#include "studies/conduct/plan.h"
#include "studies/perm/plan.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { MAX_SIZES = 32, USUAL_COUNT = 8, SMALLEST_USUAL_CUBE = 8 };
/* The mask of the whole region may take this share of the free memory. */
#define MAX_MASK_SHARE 0.25
#define USUAL_SCATTER 0.1

typedef struct {
    vf_batch batch;
    vf_image *image;
    /* The whole region has one of these, which holds the lists that its sample points to. */
    union {
        vf_perm_plan perm;
        vf_conduct_plan conduct;
    } plan;
    vf_sample sample; /* Its box is that of the cube in hand. */
    vf_sample_masks masks;
    vf_extent region; /* The cubes lie within these cells of the sample's grid. */
    int64_t cubes[MAX_SIZES], count;
    size_t sizes;
} rev_study;

static int ascending(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

static vf_status choose_cubes(vf_context *context, const vf_rev_options *options, rev_study *study)
{
    static const int sixteenths[] = {2, 3, 4, 6, 8, 12, 16};
    int64_t shortest = INT64_MAX; /* In a 2D image, the cubes are squares. */
    for (int axis = 0; axis < 3; axis++)
        if (study->region.size[axis] > 1)
            shortest = VF_MIN(shortest, (int64_t)((double)study->region.size[axis] /
                                                      study->sample.options.resample +
                                                  1e-6));
    const int64_t least = (int64_t)fmax(ceil(2 / study->sample.options.resample - 1e-6), 2);
    if (options->cube_count > MAX_SIZES || options->count < 0 || options->count > VF_MOST_CUBES)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "give up to %d sizes in --cubes, and a --count up to %d", MAX_SIZES,
                       VF_MOST_CUBES);
    int64_t sides[MAX_SIZES];
    const size_t given = options->cube_count ? options->cube_count : VF_COUNT(sixteenths);
    for (size_t i = 0; i < given; i++) {
        sides[i] = options->cube_count ? options->cubes[i]
                                       : VF_MAX(shortest * sixteenths[i] / 16,
                                                VF_MIN(SMALLEST_USUAL_CUBE * least / 2, shortest));
        if (sides[i] < least || sides[i] > shortest)
            return VF_FAIL(context, VF_BAD_INPUT,
                           "--cubes has %" PRId64 ", but the sample is %s; give sides from %" PRId64
                           " to %" PRId64,
                           sides[i], vf_text_size(study->region.size).text, least, shortest);
    }
    study->sizes = 0;
    qsort(sides, given, sizeof *sides, ascending);
    for (size_t i = 0; i < given; i++)
        if (i == 0 || sides[i] != sides[i - 1])
            study->cubes[study->sizes++] = sides[i];
    study->count = options->count ? options->count : USUAL_COUNT;
    return VF_OK;
}

static int64_t cells_of(const rev_study *study, int64_t cube)
{
    return (int64_t)((double)cube * study->sample.options.resample + 1e-6);
}

static int64_t places_along(const rev_study *study, int64_t cube, int axis)
{
    return VF_MAX(study->region.size[axis] / cells_of(study, cube), 1);
}

static int64_t places_for(const rev_study *study, int64_t cube)
{
    return places_along(study, cube, 0) * places_along(study, cube, 1) *
           places_along(study, cube, 2);
}

/* The region is divided evenly into as many places as hold a cube, which lies in the middle of one.
 * So cubes of one size never overlap. */
static vf_extent box_at(const rev_study *study, int64_t cube, int64_t place)
{
    vf_extent box;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t length = study->region.size[axis], places = places_along(study, cube, axis);
        const int64_t side = VF_MIN(cells_of(study, cube), length), i = place % places;
        box.begin[axis] =
            study->region.begin[axis] + ((2 * i + 1) * length - side * places) / (2 * places);
        box.size[axis] = side;
        place /= places;
    }
    return box;
}

/* The places are a stratified random sample, which is the same on every run. */
static vf_status solve_size(rev_study *study, int64_t cube)
{
    vf_batch *batch = &study->batch;
    const size_t first = batch->result->count;
    const int64_t places = places_for(study, cube), count = VF_MIN(places, study->count);
    uint64_t random = (uint64_t)cube;
    for (int64_t i = 0; i < count; i++) {
        const int64_t from = i * places / count, choice = (i + 1) * places / count - from;
        study->sample.box =
            box_at(study, cube, from + (int64_t)(vf_random_bits(&random) % (uint64_t)choice));
        const vf_batch_entry entry = {
            study->image->name, vf_sample_crop(&study->sample, study->sample.box), .cube = cube};
        VF_TRY(vf_batch_solve(batch, study->image, VF_OK, entry));
    }
    return vf_rev_summarise(batch->context, batch->result, first, cube);
}

/* Small cubes of an image whose mask is too large to hold are each read from the file. */
static vf_status read_region(vf_context *context, vf_faces faces, vf_warnings *warnings,
                             rev_study *study)
{
    vf_sample *sample = &study->sample;
    const vf_world world = vf_world_of(context);
    const double bytes = (double)vf_mask_words(sample->box.size) * sizeof(uint64_t) / world.ranks;
    double misfits = bytes > MAX_MASK_SHARE * (double)vf_memory_share(world.node_ranks);
    VF_TRY(vf_comm_max(context, &misfits, 1));
    if (misfits > 0 && !vf_sample_has_outside(sample)) {
        VF_TRY(vf_sample_check_values(context, sample));
        return vf_sample_find_level(context, sample);
    }
    study->batch.shared.masks = &study->masks;
    VF_TRY(vf_sample_read(context, sample, &study->masks));
    VF_TRY(vf_faces_inspect(context, faces, sample, &study->masks, warnings));
    VF_TRY(vf_sample_find_inner_box(context, &study->masks, &study->region));
    return vf_voxel_count(study->region.size) >= pow(SMALLEST_USUAL_CUBE, 2) ||
                   !vf_sample_has_outside(sample)
               ? VF_OK
               : VF_FAIL(context, VF_BAD_INPUT,
                         "no cube lies wholly within the sample; check --outside");
}

/* A cube has nothing of the outside, so it can be solved along any axis. */
static vf_status plan_region(vf_context *context, rev_study *study, vf_faces *faces,
                             vf_warnings **warnings)
{
    if (study->batch.result->is_conduction) {
        vf_conduct_plan *plan = &study->plan.conduct;
        vf_conduct_options options = study->batch.conduction;
        options.axes = 0;
        VF_TRY(vf_conduct_plan_make(context, study->image, &options, NULL, plan));
        study->sample = plan->sample;
        *faces = vf_conduct_faces(plan);
        *warnings = &plan->warnings;
        return VF_OK;
    }
    vf_perm_plan *plan = &study->plan.perm;
    vf_perm_options options = study->batch.options;
    options.axes = 0;
    VF_TRY(vf_perm_plan_make(context, study->image, &options, NULL, plan));
    study->sample = plan->sample;
    *faces = vf_perm_plan_faces(plan);
    *warnings = &plan->warnings;
    return VF_OK;
}

static vf_status prepare(vf_context *context, const vf_rev_options *options, rev_study *study)
{
    vf_batch *batch = &study->batch;
    vf_faces faces;
    vf_warnings *warnings = NULL;
    VF_TRY(plan_region(context, study, &faces, &warnings));
    study->region = study->sample.box;
    VF_TRY(choose_cubes(context, options, study)); /* This refuses bad sides before any reading. */
    VF_TRY(read_region(context, faces, warnings, study));
    VF_TRY(vf_warnings_issue(context, warnings, batch->result, &batch->result->warnings,
                             &batch->result->warning_count));
    study->sample.options.cylinder.axis = 0;
    study->sample.options.outside_count = 0;
    batch->shared.sample = &study->sample;
    batch->result->is_rev = true;
    const double voxel = vf_sample_voxel_size(&study->sample);
    batch->result->voxel_size = voxel > 0 ? voxel : NAN;
    batch->result->crop = vf_sample_crop(&study->sample, study->region);
    return choose_cubes(context, options, study);
}

static vf_status run_study(vf_context *context, const vf_rev_options *given, rev_study *study)
{
    vf_batch *batch = &study->batch;
    vf_rev_options options;
    VF_TRY(vf_options_copy(context, given, &options, sizeof options));
    if (!(options.scatter >= 0 && options.scatter < 1))
        return VF_FAIL(context, VF_BAD_INPUT, "--scatter is %g; give a share such as 0.1 for 10%%",
                       options.scatter);
    VF_TRY(prepare(context, &options, study));
    VF_TRY(vf_batch_await_device(batch));
    for (size_t i = 0; i < study->sizes; i++)
        batch->planned += (size_t)VF_MIN(places_for(study, study->cubes[i]), study->count);
    vf_status status = VF_OK;
    for (size_t i = 0; i < study->sizes && status == VF_OK; i++)
        status = solve_size(study, study->cubes[i]);
    /* A study that was interrupted still reports its cubes. */
    VF_TRY(vf_rev_warn_of_cubes(context, batch->result));
    VF_TRY(status);
    const int64_t *size = study->region.size;
    return vf_rev_judge(context, batch->result,
                        options.scatter > 0 ? options.scatter : USUAL_SCATTER,
                        (size[0] > 1) + (size[1] > 1) + (size[2] > 1));
}

static vf_status conclude(vf_context *context, vf_status begun, const vf_rev_options *cubes,
                          rev_study *study, vf_batch_result **result)
{
    if (begun == VF_OK)
        begun = vf_out_folder_spare_image(context, study->batch.folder.path, study->image->name);
    const vf_status status = begun == VF_OK ? run_study(context, cubes, study) : begun;
    vf_sample_masks_free(&study->masks);
    return vf_batch_end(&study->batch, status, result);
}

vf_status vf_perm_rev(vf_context *context, vf_image *image, const vf_perm_options *options,
                      const vf_rev_options *cubes, vf_batch_result **result)
{
    rev_study study = {.image = image};
    return conclude(context, vf_batch_begin(context, options, &study.batch), cubes, &study, result);
}

vf_status vf_conduct_rev(vf_context *context, vf_image *image, const vf_conduct_options *options,
                         const vf_rev_options *cubes, vf_batch_result **result)
{
    rev_study study = {.image = image};
    return conclude(context, vf_batch_begin_conduction(context, options, &study.batch), cubes,
                    &study, result);
}
