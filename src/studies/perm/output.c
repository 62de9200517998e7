/* What a permeability study gives besides its numbers. */
#include "studies/perm/output.h"

#include "base/arena.h"
#include "base/text.h"
#include "models/flow/sample_field.h"
#include "studies/common/axis_fields.h"
#include "studies/perm/figures.h"
#include "studies/perm/report.h"

#include <string.h>
#include <unistd.h>

static vf_axis_fields fields_of(const vf_perm_plan *plan)
{
    const vf_perm_options *options = &plan->options;
    return (vf_axis_fields){
        "flow",        {"velocity", "pressure"}, &plan->sample,        options->refine,
        options->axes, options->out_folder,      options->keep_fields, options->omit_field_files};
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
    const vf_axis_fields fields = fields_of(output->plan);
    VF_TRY(vf_axis_fields_prepare(output->context, &fields, &output->folder));
    for (int axis = 0; axis < 3 && fields.folder; axis++) {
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
    const vf_axis_fields fields = fields_of(output->plan);
    vf_figures found;
    *has = find_figures(output, axis, run, &found) &&
           (options->omit_field_files ||
            (found.has_field_files &&
             access(vf_axis_fields_npy_path(&fields, VF_ARRAY_PRESSURE, axis).text, F_OK) == 0));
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
    const vf_axis_fields fields = fields_of(plan);
    char remark[300] = "";
    if (plan->options.voxel_size > 0)
        vf_text_append(remark, sizeof remark,
                       "voxflow %s: m, m/s and Pa, for a fluid of %g Pa s under %g Pa/m along %c",
                       vf_version(), figures->viscosity, figures->gradient, 'x' + axis);
    else
        vf_text_append(remark, sizeof remark,
                       "voxflow %s: the voxel, the viscosity and the gradient along %c are 1",
                       vf_version(), 'x' + axis);
    return vf_axis_fields_write(output->context, &fields, axis, field, remark);
}

/* The figures' JSON vouches for the axis's other files, so it goes first and comes back last. */
static vf_status write_files(vf_perm_output *output, int axis, const vf_field *field,
                             vf_figures *figures)
{
    const vf_perm_options *options = &output->plan->options;
    VF_TRY(clear_folder(output));
    VF_TRY(vf_out_folder_clear_axis(output->context, &output->folder, axis));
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
    return vf_out_folder_tolerate(context, &output->folder, status);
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

static vf_status write_report(void *user)
{
    vf_perm_output *output = user;
    VF_TRY(clear_folder(output));
    return vf_perm_report_write(output->context, output->result, output->plan->options.out_folder,
                                output->pictured);
}

vf_status vf_perm_output_conclude(vf_perm_output *output, vf_status status)
{
    return vf_out_folder_conclude(output->context, &output->folder, status, write_report, output);
}
