/* What a permeability study gives besides its numbers. */
#include "studies/perm/output.h"

#include "base/arena.h"
#include "base/memory.h"
#include "base/text.h"
#include "output/field_files.h"
#include "studies/perm/figures.h"
#include "studies/perm/report.h"
#include "studies/perm/view.h"

#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

static const char *const array_names[] = {
    [VF_ARRAY_VELOCITY] = "velocity", [VF_ARRAY_PRESSURE] = "pressure"};

static vf_path npy_path(const char *folder, vf_field_array array, int axis)
{
    return vf_path_of(folder, "%s_%c.npy", array_names[array], 'x' + axis);
}

/* The estimate counts only the .npy files, less those that they replace. */
static vf_status check_disk(const vf_perm_output *output, double axis_bytes, int axes)
{
    const char *folder = output->plan->options.out_folder;
    double needed = axes * axis_bytes;
    for (int i = 0; i < 3 * 2; i++) {
        struct stat about;
        if (vf_perm_plan_has_axis(output->plan, i / 2) &&
            stat(npy_path(folder, (vf_field_array)(i % 2), i / 2).text, &about) == 0)
            needed -= (double)about.st_size;
    }
    struct statvfs disk;
    if (statvfs(folder, &disk) != 0 || disk.f_blocks == 0 ||
        needed <= (double)disk.f_bavail * (double)disk.f_frsize)
        return VF_OK;
    return VF_FAIL(output->context, VF_DISK_FAILURE,
                   "the fields need over %s, but %s has %s free; use --axis, --crop or --no-fields",
                   vf_text_bytes(needed).text, folder,
                   vf_text_bytes((double)disk.f_bavail * (double)disk.f_frsize).text);
}

/* Without a voxel size, the voxel, the viscosity and the gradient are all 1. */
static vf_figures identify_flow(const vf_perm_output *output, int axis, const vf_perm_run *run)
{
    const vf_perm_options *options = &output->plan->options;
    const bool scaled = options->voxel_size > 0;
    return (vf_figures){run->k[axis], scaled ? options->voxel_size : 1,
                        scaled ? options->fluid_viscosity : 1,
                        .gradient = scaled ? options->pressure_gradient : 1};
}

static bool find_figures(const vf_perm_output *output, int axis, const vf_perm_run *run,
                         vf_figures *found)
{
    const vf_figures wanted = identify_flow(output, axis, run);
    return vf_figures_read(output->plan->options.out_folder, axis, found) &&
           found->k_voxel2 == wanted.k_voxel2 && found->voxel_size == wanted.voxel_size &&
           found->viscosity == wanted.viscosity && found->gradient == wanted.gradient;
}

vf_status vf_perm_output_prepare(vf_perm_output *output, const vf_perm_progress *resumed)
{
    vf_context *context = output->context;
    const vf_perm_options *options = &output->plan->options;
    int64_t size[3];
    vf_size_refine(output->plan->sample.box.size, options->refine, size);
    const double bytes = vf_voxel_count(size) * sizeof(vf_field_cell);
    const int axes = __builtin_popcount(options->axes);
    if (options->keep_fields && vf_context_ranks(context) > 1)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "several ranks cannot keep the fields in memory; give a folder for them");
    if (options->keep_fields && axes * bytes > (double)vf_memory_available())
        return VF_FAIL(context, VF_NO_MEMORY,
                       "the fields need %s and %s is free; do without them, or solve one axis",
                       vf_text_bytes(axes * bytes).text,
                       vf_text_bytes((double)vf_memory_available()).text);
    if (!options->out_folder)
        return VF_OK;
    VF_TRY(vf_out_folder_claim_together(context, options->out_folder, &output->folder));
    if (vf_context_rank(context) == 0 && !options->omit_field_files)
        VF_TRY(check_disk(output, bytes, axes));
    for (int axis = 0; axis < 3; axis++) {
        const vf_perm_run *run = &resumed->runs[2 * axis];
        vf_figures found;
        output->resumed |= (unsigned)(run->has_begun && find_figures(output, axis, run, &found))
                           << axis;
    }
    return VF_OK;
}

/* This comes just before the first file, so a study that ends sooner leaves the folder as
 * it was. */
static vf_status clear_folder(vf_perm_output *output)
{
    if (output->parent)
        VF_TRY(vf_out_folder_clear(output->context, output->parent, VF_KEEP_NOTHING));
    vf_kept_files kept = VF_KEEP_NOTHING;
    kept.axes = output->resumed;
    return vf_out_folder_clear(output->context, &output->folder, kept);
}

vf_status vf_perm_output_find(vf_perm_output *output, int axis, const vf_perm_run *run, bool *has)
{
    const vf_perm_options *options = &output->plan->options;
    const char *folder = options->out_folder;
    *has = !options->keep_fields && !folder;
    if (options->keep_fields || !folder)
        return VF_OK;
    vf_figures found;
    *has = find_figures(output, axis, run, &found) &&
           (options->omit_field_files ||
            (found.has_field_files &&
             access(npy_path(folder, VF_ARRAY_PRESSURE, axis).text, F_OK) == 0));
    VF_TRY(vf_comm_broadcast(output->context, has, sizeof *has));
    output->pictured |= (unsigned)*has << axis;
    return VF_OK;
}

static vf_status keep(vf_perm_output *output, int axis, const vf_field *field)
{
    VF_TRY(vf_field_keep(output->context, field, VF_ARRAY_VELOCITY, output->result,
                         &output->velocity[axis]));
    return vf_field_keep(output->context, field, VF_ARRAY_PRESSURE, output->result,
                         &output->pressure[axis]);
}

static vf_status write_field_files(const vf_perm_output *output, int axis, const vf_field *field,
                                   const vf_figures *figures)
{
    const vf_perm_plan *plan = output->plan;
    const char *folder = plan->options.out_folder;
    char remark[300] = "";
    if (plan->options.voxel_size > 0)
        vf_text_append(remark, sizeof remark,
                       "voxflow %s: m, m/s and Pa, for a fluid of %g Pa s under %g Pa/m along %c",
                       vf_version(), figures->viscosity, figures->gradient, 'x' + axis);
    else
        vf_text_append(remark, sizeof remark,
                       "voxflow %s: the voxel, the viscosity and the gradient along %c are 1",
                       vf_version(), 'x' + axis);
    const double cell = vf_perm_plan_cell(plan, plan->options.refine);
    vf_vtk_frame frame = {.spacing = figures->voxel_size * cell, .remark = remark};
    for (int i = 0; i < 3; i++)
        frame.origin[i] =
            figures->voxel_size * plan->sample.aspect[i] * vf_sample_place(&plan->sample, i, 0);
    const vf_path velocity = npy_path(folder, VF_ARRAY_VELOCITY, axis),
                  pressure = npy_path(folder, VF_ARRAY_PRESSURE, axis);
    const char *const npy_paths[VF_ARRAY_COUNT] = {
        [VF_ARRAY_VELOCITY] = velocity.text, [VF_ARRAY_PRESSURE] = pressure.text};
    return vf_vtk_write(output->context, vf_path_of(folder, "flow_%c.vti", 'x' + axis).text, field,
                        &frame, npy_paths);
}

/* The figures' JSON vouches for the axis's other files, so it goes first and comes back last. */
static vf_status write_files(vf_perm_output *output, int axis, const vf_field *field,
                             vf_figures *figures)
{
    const vf_perm_options *options = &output->plan->options;
    VF_TRY(clear_folder(output));
    VF_TRY(vf_out_folder_clear_axis(output->context, &output->folder, axis));
    if (!options->omit_field_files)
        VF_TRY(write_field_files(output, axis, field, figures));
    const vf_figure_scale scale = {figures->voxel_size *
                                       vf_perm_plan_cell(output->plan, options->refine),
                                   options->voxel_size > 0};
    return vf_figures_write(output->context, options->out_folder, axis, field, scale, figures);
}

static vf_status save(vf_perm_output *output, int axis, const vf_perm_run *run,
                      const vf_field *field)
{
    vf_context *context = output->context;
    const vf_steady_state *steady = &run->steady;
    const double flow = steady->convergence.estimate.flow[axis];
    vf_figures figures = identify_flow(output, axis, run);
    figures.has_field_files = !output->plan->options.omit_field_files;
    memcpy(figures.size, field->flowing.whole, sizeof figures.size);
    const double cell = vf_perm_plan_cell(output->plan, output->plan->options.refine);
    figures.pressure_top =
        figures.gradient * figures.voxel_size * (double)figures.size[axis] * cell;
    figures.view = vf_view_choose_box(figures.size, run->throat_width / cell);
    for (int64_t i = VF_MAX(steady->sample_count - VF_HISTORY, 0);
         i < steady->sample_count && flow > 0; i++) {
        const vf_history_point *sample = &steady->samples[i % VF_HISTORY];
        figures.samples[figures.sample_count].step = sample->step;
        figures.samples[figures.sample_count++].k_voxel2 = run->k[axis] * sample->flow / flow;
    }
    VF_TRY(vf_comm_check(context));
    const vf_status status = vf_context_agree(context, write_files(output, axis, field, &figures));
    output->pictured |= (unsigned)(status == VF_OK) << axis;
    if (status != VF_DISK_FAILURE)
        return status;
    vf_warn(context, "%s", context->message);
    memcpy(output->failure, context->message, sizeof output->failure);
    return VF_OK;
}

vf_status vf_perm_output_take(vf_perm_output *output, int axis, const vf_perm_run *run,
                              vf_solver *solver)
{
    const vf_perm_options *options = &output->plan->options;
    if (!options->keep_fields && !options->out_folder)
        return VF_OK;
    /* The flow is linear in the gradient: u = k G / μ holds on the lattice and in the world. */
    const vf_figures flow = identify_flow(output, axis, run);
    const double cell = flow.voxel_size * vf_perm_plan_cell(output->plan, options->refine),
                 force = solver->flow.force[axis];
    const vf_field_scale scale = {
        axis, solver->flow.viscosity / force * cell * cell * flow.gradient / flow.viscosity,
        flow.gradient * cell / force, .contents = VF_CONTENTS_TWO_STEPS};
    VF_TRY(vf_solver_advance(solver, solver->steps % 2));
    vf_field field;
    vf_status status = vf_field_take(solver, output->pores, scale, &field);
    if (status == VF_OK && options->keep_fields)
        status = keep(output, axis, &field);
    if (status == VF_OK && options->out_folder)
        status = save(output, axis, run, &field);
    vf_field_free(&field);
    return status;
}

static vf_status write_report(vf_perm_output *output)
{
    VF_TRY(clear_folder(output));
    return vf_perm_report_write(output->context, output->result, output->plan->options.out_folder,
                                output->pictured);
}

vf_status vf_perm_output_conclude(vf_perm_output *output, vf_status status)
{
    vf_context *context = output->context;
    const char *folder = output->plan->options.out_folder;
    if (!folder)
        return status;
    char message[VF_MESSAGE_SIZE];
    memcpy(message, context->message, sizeof message);
    const bool writes = vf_context_rank(context) == 0;
    VF_TRY(vf_context_agree(context, writes ? write_report(output) : VF_OK));
    return output->failure[0] ? VF_FAIL(context, VF_DISK_FAILURE, "%s", output->failure)
                              : VF_FAIL(context, status, "%s", message);
}
