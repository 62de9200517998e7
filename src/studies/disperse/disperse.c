/* The dispersion study: a solute in a sample's steady flow, at several Péclet numbers. */
#include "backends/keeper.h"
#include "base/arena.h"
#include "base/memory.h"
#include "base/system.h"
#include "base/text.h"
#include "domain/connectivity.h"
#include "domain/partition.h"
#include "models/flow/steady/darcy.h"
#include "models/flow/steady/grids.h"
#include "models/flow/steady/steady.h"
#include "studies/common/capacity.h"
#include "studies/common/checkpoint.h"
#include "studies/common/faces.h"
#include "studies/common/out_folder.h"
#include "studies/common/pore_space.h"
#include "studies/disperse/points.h"
#include "studies/disperse/report.h"
#include "studies/disperse/schema.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define BODY_FORCE 0x1p-16
/* What the flow still gains or loses in a cell, the solute does too. */
#define FLOW_TOLERANCE 1e-4
#define LEAST_PECLET 1e-3
#define MOST_PECLET 1e4
#define LEAST_PORE_VOLUMES (1.0 / VF_READINGS_PER_VOLUME)
/* Above this Péclet number for a cell at the mean speed, the concentration ripples. */
#define RIPPLING_PECLET 3
#define MOST_ADVISED_RESAMPLE 8
enum { MOST_POINTS = 64, CALMING_STEPS = 100 };

typedef struct {
    vf_context *context;
    vf_disperse_options options;
    vf_pore_space space;
    int axis;
    vf_box box;
    vf_part flowing;
    bool is_one_cluster;
    vf_device *device;
    vf_grids grids;
    vf_solute solute;
    vf_closure closure;
    double length; /* It is in cells. */
    vf_solved_point points[MOST_POINTS];
    size_t point_count;
    vf_checkpoints checkpoints;
    json_t *identity;
    vf_out_folder folder;
    vf_disperse_result *result;
} study;

static vf_status take_options(study *s, const vf_disperse_options *given)
{
    static const double usual[] = {0.1, 0.3, 1, 3};
    vf_disperse_options *o = &s->options;
    VF_TRY(vf_options_copy(s->context, given, o, sizeof *o));
    o->struct_size = sizeof *o;
    vf_options_fill_defaults(vf_disperse_option_fields, o);
    o->precision = o->precision ? o->precision : VF_PRECISION_F32;
    if (o->peclet_count == 0) {
        o->peclets = usual;
        o->peclet_count = VF_COUNT(usual);
    }
    if (!o->peclets || !vf_sides_name(o->sides) || __builtin_popcount(o->axis) > 1 ||
        o->axis > VF_AXIS_Z ||
        !(o->length >= 0 && o->diffusivity > 0 && isfinite(o->length + o->diffusivity)))
        return VF_FAIL(s->context, VF_BAD_INPUT,
                       "a choice, a list or a quantity of the dispersion's options is not valid");
    if (o->peclet_count > MOST_POINTS)
        return VF_FAIL(s->context, VF_BAD_INPUT, "--peclet takes at most %d numbers", MOST_POINTS);
    for (size_t i = 0; i < o->peclet_count; i++)
        if (!(o->peclets[i] >= LEAST_PECLET && o->peclets[i] <= MOST_PECLET))
            return VF_FAIL(s->context, VF_BAD_INPUT,
                           "--peclet has %g; give %g to %g. With no flow, `voxflow conduct` gives "
                           "the diffusivity",
                           o->peclets[i], LEAST_PECLET, MOST_PECLET);
    if (!(o->tolerance > 0 && o->tolerance < 1 && o->max_steps > 0))
        return VF_FAIL(s->context, VF_BAD_INPUT,
                       "--tol must be under 1, and it and --max-steps above 0");
    if (!(o->pore_volumes >= LEAST_PORE_VOLUMES && o->pore_volumes <= VF_MOST_PORE_VOLUMES))
        return VF_FAIL(s->context, VF_BAD_INPUT, "--pore-volumes is %g; give %g to %d",
                       o->pore_volumes, LEAST_PORE_VOLUMES, VF_MOST_PORE_VOLUMES);
    return o->precision == VF_PRECISION_F32 || o->precision == VF_PRECISION_F64
               ? VF_OK
               : VF_FAIL(s->context, VF_BAD_INPUT,
                         "--precision f16 cannot resolve what carries the solute; use f32 or f64");
}

/* A solute cannot diffuse through the edge of a voxel, so only pores that join by faces count. */
static vf_status read_sample(study *s, vf_image *image)
{
    vf_pore_space *space = &s->space;
    VF_TRY(vf_pore_space_read(s->context, image, s->options.sample, s->options.axis, 0, space));
    s->axis = __builtin_ctz(space->axes);
    s->options.axis = 1U << s->axis;
    if (s->options.length > 0 && isnan(vf_pore_space_voxel(space)))
        return VF_FAIL(s->context, VF_BAD_INPUT, "--length needs the voxel size; give --voxel");
    if (space->sample.box.size[s->axis] == 1)
        return VF_FAIL(s->context, VF_BAD_INPUT,
                       "the sample is one voxel long along %c; give another --axis", 'x' + s->axis);
    const vf_faces faces = {VF_ENDS_MIRROR, s->options.sides, s->options.axis};
    s->box = vf_faces_box(faces, &space->sample, s->axis);
    VF_TRY(vf_faces_check_sides(s->context, faces, &space->masks, &space->warnings));
    VF_TRY(vf_connectivity_select(s->context, &space->masks.pores, &s->box, s->axis,
                                  VF_CONTACT_FACES, &s->flowing));
    VF_TRY(VF_PORE_SPACE_DESCRIBE(s->context, space, s->result));
    VF_TRY(vf_part_count(s->context, &s->flowing, &s->result->connected_porosity));
    s->result->connected_porosity /= space->masks.cells;
    if (s->result->connected_porosity == 0)
        return VF_FAIL(
            s->context, VF_BAD_INPUT,
            "there is no connected path along %c, so nothing can flow; check --pore and --axis",
            'x' + s->axis);
    VF_TRY(vf_connectivity_is_one_cluster(s->context, &s->flowing, &s->box, s->axis,
                                          &s->is_one_cluster));
    if (!s->is_one_cluster)
        vf_warnings_add(&space->warnings,
                        "separate paths cross the sample and never mix, so the coefficient has no "
                        "limit and only the fitted one is given; a larger sample may join them");
    vf_disperse_options *kept = vf_arena_copy(s->context, s->result, &s->options, sizeof *kept);
    if (!(s->result->options = kept))
        return VF_NO_MEMORY;
    kept->sample = s->result->sample->options;
    VF_TRY(vf_options_keep(s->context, s->result, vf_disperse_option_fields, kept));
    return vf_partition_balance(s->context, &s->flowing);
}

static vf_status open_checkpoints(study *s)
{
    static const vf_member no_members[] = {{0}};
    static const vf_identity_key keys[] = {
        {"pores", .difference = "its pores differ; check the image, --pore, --crop and --resample"},
        {"voxel_m", .label = "--voxel"},
        {0}};
    static const vf_checkpoint_format format = {
        "disperse", "`voxflow disperse`", keys, no_members,
        .records = {{"points", "point_count", .item_bytes = sizeof(vf_solved_point)}}};
    const vf_disperse_options *o = &s->options;
    uint64_t pores = 0;
    VF_TRY(vf_checkpoints_open(
        s->context, &format, (vf_checkpoint_options){o->checkpoint_path, o->resume_path, INFINITY},
        s, &s->checkpoints));
    VF_TRY(vf_part_fingerprint(s->context, &s->space.masks.pores, &pores));
    s->identity = json_pack("{so so sf}", "size", vf_json_size(s->flowing.whole), "pores",
                            json_sprintf("%016" PRIx64, pores), "voxel_m",
                            o->length > 0 ? vf_pore_space_voxel(&s->space) : 0);
    VF_TRY(vf_checkpoints_require_same(&s->checkpoints, s->identity));
    s->identity = vf_json_merged(s->identity,
                                 vf_options_json(vf_disperse_option_fields, o, VF_OPTION_IDENTITY));
    if (!o->resume_path)
        return VF_OK;
    size_t count = 0;
    VF_TRY(vf_options_require_same(s->context, o->resume_path, vf_disperse_option_fields, o,
                                   vf_checkpoints_identity(&s->checkpoints)));
    VF_TRY(vf_checkpoints_count_items(&s->checkpoints, 0, &count));
    VF_TRY(count <= o->peclet_count ? vf_checkpoints_load_array(&s->checkpoints, 0, s->points)
                                    : VF_OK);
    for (; s->point_count < count; s->point_count++)
        if (count > o->peclet_count ||
            (uint64_t)s->points[s->point_count].curve.count - 1 >= VF_MOST_READINGS)
            return VF_FAIL(s->context, VF_BAD_INPUT, "%s is damaged: it has too many points",
                           o->resume_path);
    vf_note(s->context, "going on from %s, with %zu of %zu points over", o->resume_path, count,
            o->peclet_count);
    return VF_OK;
}

/* A few plain steps at the end let the sound of the last correction die away. */
static vf_status solve_flow(study *s, vf_grid *grid)
{
    const double viscosity = vf_steady_accelerated_viscosity(vf_grid_radius(grid));
    const double voxels2 = vf_pore_space_voxels2(&s->space, 1 / s->space.masks.cells);
    vf_flow flow = {.model = VF_STOKES, .viscosity = vf_steady_starting_viscosity(viscosity)};
    vf_steady_state state = {.convergence = vf_convergence_start(viscosity)};
    const vf_steady_solve solve = {&grid->solver,
                                   &grid->residual,
                                   {s->axis, .settles_field = true, .is_accelerated = true,
                                    .tolerance = FLOW_TOLERANCE, .max_steps = 1000000},
                                   &state,
                                   "the flow",
                                   voxels2};
    flow.force[s->axis] = BODY_FORCE;
    VF_TRY(vf_grid_load(s->device, s->options.precision, grid));
    VF_TRY(vf_solver_start(&grid->solver, &flow));
    VF_TRY(vf_darcy_start(&grid->aggregates, &grid->residual.multigrid, s->axis, &grid->solver));
    while (!vf_steady_is_over(&solve))
        VF_TRY(vf_steady_advance(&solve, INFINITY));
    const vf_estimate *estimate = &state.convergence.estimate;
    if (estimate->error > s->options.tolerance)
        vf_warnings_add(&s->space.warnings,
                        "the flow has settled only to %.2g%%; try --precision f64",
                        100 * estimate->error);
    s->result->k_voxel2 = voxels2 * estimate->flow[s->axis];
    return vf_solver_advance(&grid->solver, CALMING_STEPS + grid->solver.steps % 2);
}

static vf_status issue_warnings(study *s)
{
    return vf_warnings_issue(s->context, &s->space.warnings, s->result, &s->result->warnings,
                             &s->result->warning_count);
}

static vf_status choose_length(study *s)
{
    vf_disperse_result *result = s->result;
    const double resample = s->space.sample.options.resample;
    result->length_voxels = s->options.length > 0
                                ? s->options.length / result->voxel_size
                                : vf_slit_width(result->k_voxel2, result->connected_porosity);
    s->length = result->length_voxels * resample;
    double highest = 0;
    for (size_t i = 0; i < s->options.peclet_count; i++)
        highest = fmax(highest, s->options.peclets[i]);
    const double needed = ceil(resample * highest / s->length / RIPPLING_PECLET);
    char advice[40] = "";
    vf_text_append(advice, sizeof advice, "; --resample %g would do", needed);
    if (highest / s->length > RIPPLING_PECLET)
        vf_warnings_add(&s->space.warnings,
                        "above a Péclet number of %s, that of one cell is over %d, so the "
                        "concentration ripples and the results depend on the grid%s",
                        vf_text_number(RIPPLING_PECLET * s->length, 2).text, RIPPLING_PECLET,
                        needed <= MOST_ADVISED_RESAMPLE ? advice : "");
    return issue_warnings(s);
}

static vf_status prepare(study *s, vf_image *image, const vf_disperse_options *given)
{
    vf_context *context = s->context;
    VF_TRY(take_options(s, given));
    VF_TRY(vf_out_folder_spare_image(context, s->options.out_folder, image->name));
    VF_TRY(vf_out_folder_claim_together(context, s->options.out_folder, &s->folder));
    VF_TRY(read_sample(s, image));
    VF_TRY(open_checkpoints(s));
    VF_TRY(issue_warnings(s));
    VF_TRY(vf_keeper_borrow(context, s->options.precision, &s->device));
    VF_TRY(vf_keeper_await(context));
    VF_TRY(vf_capacity_check(s->device, s->flowing.whole,
                             s->result->connected_porosity * s->space.masks.cells,
                             (vf_job){s->options.precision, .is_steady = true, .takes_fields = true,
                                      .has_scalar = true, .has_closure = true}));
    vf_device_announce(s->device);
    s->result->backend = s->device->backend_name;
    s->result->ranks = vf_context_ranks(context);
    if (!(s->result->device = vf_arena_text(context, s->result, s->device->info.name)))
        return VF_NO_MEMORY;
    const vf_grid_plan plan = {&s->flowing,    1, s->box, s->axis, s->options.precision,
                               .most_grids = 1};
    VF_TRY(vf_grids_prepare(context, &plan, &s->grids));
    VF_TRY(solve_flow(s, &s->grids.levels[0]));
    VF_TRY(choose_length(s));
    VF_TRY(vf_solute_create(&s->grids.levels[0].solver, &s->box, s->axis, &s->solute));
    return s->is_one_cluster ? vf_closure_create(&s->solute, &s->box, &s->closure) : VF_OK;
}

static vf_status solve_points(study *s)
{
    while (s->point_count < s->options.peclet_count) {
        const double peclet = s->options.peclets[s->point_count];
        char name[32] = "";
        vf_text_append(name, sizeof name, "Pe %g", peclet);
        const vf_solute_goal goal = {peclet * VF_SOLUTE_DIFFUSIVITY / s->length,
                                     s->options.tolerance, s->options.max_steps, name};
        vf_solved_point *point = &s->points[s->point_count];
        point->limit = (vf_dispersion){NAN, .error = NAN};
        VF_TRY(s->is_one_cluster ? vf_closure_solve(&s->closure, &goal, &point->limit) : VF_OK);
        VF_TRY(vf_breakthrough_follow(&s->solute, &goal, s->options.pore_volumes, &point->curve));
        s->point_count++;
        VF_TRY(vf_checkpoints_write(&s->checkpoints, s->identity, s,
                                    &(vf_record_source){s->points, .count = s->point_count}));
    }
    return VF_OK;
}

static vf_status add_point(study *s, double peclet, const vf_solved_point *solved)
{
    vf_disperse_result *result = s->result;
    const vf_breakthrough *curve = &solved->curve;
    const double speed =
        peclet * s->options.diffusivity / (result->length_voxels * result->voxel_size);
    const double length =
        (double)s->flowing.whole[s->axis] / s->space.sample.options.resample * result->voxel_size;
    const vf_disperse_point point = {
        peclet,
        solved->limit.ratio,
        curve->ratio,
        solved->limit.error,
        solved->limit.ratio * s->options.diffusivity,
        speed,
        length / speed,
        curve->mass_error,
        curve->steps,
        !(solved->limit.error > s->options.tolerance),
        vf_arena_copy(s->context, result, curve->outlet, (size_t)curve->count * sizeof(double)),
        (size_t)curve->count,
        1.0 / VF_READINGS_PER_VOLUME,
        solved->limit.iterations};
    return point.outlet ? VF_LIST_ADD(s->context, result, points, count, point) : VF_NO_MEMORY;
}

/* It keeps the message of a failure. */
static vf_status collect(study *s, vf_status status)
{
    const vf_disperse_point *unsettled = NULL;
    for (size_t i = 0; i < s->point_count; i++) {
        VF_TRY(add_point(s, s->options.peclets[i], &s->points[i]));
        unsettled = s->result->points[i]->converged ? unsettled : s->result->points[i];
    }
    vf_points_warn(&s->options, s->points, s->point_count, &s->space.warnings);
    if (s->point_count > 0 && s->point_count < s->options.peclet_count)
        vf_warnings_add(&s->space.warnings, "the study stopped after %zu of its %zu points",
                        s->point_count, s->options.peclet_count);
    VF_TRY(issue_warnings(s));
    if (status != VF_OK || !unsettled)
        return status;
    return VF_FAIL(s->context, VF_NOT_CONVERGED, "at Pe %g, the coefficient did not reach --tol %s",
                   unsettled->peclet,
                   unsettled->iterations >= s->options.max_steps
                       ? "within --max-steps"
                       : "because of rounding; try --precision f64 or a larger --tol");
}

static vf_status write_files(void *user)
{
    study *s = user;
    VF_TRY(vf_out_folder_clear(s->context, &s->folder, VF_KEEP_NOTHING));
    return vf_disperse_report_write(s->context, s->result);
}

static vf_status run_study(study *s, vf_image *image, const vf_disperse_options *options,
                           vf_disperse_result **result)
{
    const double started = vf_seconds();
    VF_TRY(vf_context_agree(s->context, prepare(s, image, options)));
    vf_status status = vf_context_agree(s->context, solve_points(s));
    status = collect(s, vf_checkpoints_conclude(&s->checkpoints, status));
    *result = s->result;
    s->result->total_seconds = vf_seconds() - started;
    return s->point_count > 0
               ? vf_out_folder_conclude(s->context, &s->folder, status, write_files, s)
               : status;
}

vf_status vf_disperse(vf_context *context, vf_image *image, const vf_disperse_options *options,
                      vf_disperse_result **result)
{
    study *s = NULL;
    *result = NULL;
    if (VF_ALLOCATE(context, s, 1, "a study") != VF_OK)
        return vf_context_agree(context, VF_NO_MEMORY);
    s->context = context;
    const vf_status status = run_study(s, image, options, result);
    if (!*result)
        vf_arena_free(s->result);
    vf_closure_free(&s->closure);
    vf_solute_free(&s->solute);
    vf_grids_free(&s->grids);
    vf_keeper_give_back(context, status);
    vf_checkpoints_close(&s->checkpoints);
    json_decref(s->identity);
    vf_out_folder_release(&s->folder);
    vf_part_free(&s->flowing);
    vf_pore_space_free(&s->space);
    free(s);
    return status;
}

void vf_disperse_result_free(vf_disperse_result *result)
{
    vf_arena_free(result);
}
