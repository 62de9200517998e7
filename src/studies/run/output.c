/* The folder of a general flow, and the files that it gets at the end. */
#include "base/arena.h"
#include "base/system.h"
#include "models/flow/sample_field.h"
#include "output/field_files.h"
#include "studies/common/mesh_views.h"
#include "studies/run/report.h"
#include "studies/run/run.h"
#include "studies/run/surface.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

static bool is_writer(const vf_study *study)
{
    return vf_context_rank(study->context) == 0;
}

static vf_status write_case(vf_context *context, FILE *stream, void *text)
{
    (void)context;
    fputs(text, stream);
    return VF_OK;
}

vf_status vf_run_output_prepare(vf_study *study)
{
    return vf_out_folder_claim_together(study->context, study->options.out_folder, &study->folder);
}

/* These are among the numbers that a resumed run must share with its checkpoint. A job that was
 * killed leaves no result. */
static bool holds_another_case(const vf_study *study)
{
    const vf_run_result *own = study->result;
    json_t *earlier = json_load_file(vf_path_of(study->folder.path, "result.json").text, 0, NULL);
    json_int_t cells = 0;
    double step = 0, viscosity = 0;
    const bool differs =
        earlier && (json_unpack(earlier, "{sI s{sF sF}}", "fluid_cells", &cells, "lattice",
                                "time_step", &step, "viscosity", &viscosity) != 0 ||
                    cells != own->fluid_cells || fabs(step / own->time_step - 1) > 1e-5 ||
                    fabs(viscosity / own->lattice_viscosity - 1) > 1e-5);
    json_decref(earlier);
    return differs;
}

static vf_status clear_folder(vf_study *study)
{
    vf_kept_files kept = VF_KEEP_NOTHING;
    if (study->options.resume_path && !holds_another_case(study))
        kept = (vf_kept_files){.last_frame = vf_run_series_latest(study, VF_SERIES_FRAMES),
                               .last_field = vf_run_series_latest(study, VF_SERIES_FIELDS),
                               .final_fields = true};
    kept.case_path = study->options.case_path;
    VF_TRY(vf_out_folder_clear(study->context, &study->folder, kept));
    VF_TRY(vf_run_series_make_folders(study));
    return vf_run_series_list_fields(study);
}

/* A look at a case should not cost the results of a long run. */
static vf_status begin_preview(vf_study *study)
{
    bool holds_results = is_writer(study) && vf_out_folder_holds_results(&study->folder);
    VF_TRY(vf_comm_broadcast(study->context, &holds_results, sizeof holds_results));
    if (holds_results)
        VF_TRY(vf_run_warn(
            study, "%s also holds the results of an earlier run, which a preview does not remove",
            study->folder.path));
    return vf_out_folder_clear_preview(study->context, &study->folder);
}

vf_status vf_run_output_begin(vf_study *study)
{
    const char *folder = study->folder.path;
    if (!folder)
        return VF_OK;
    /* No rank may still be able to refuse the run, or be reading the folder. */
    VF_TRY(vf_comm_check(study->context));
    if (study->options.preview)
        VF_TRY(begin_preview(study));
    else if (is_writer(study))
        VF_TRY(clear_folder(study));
    if (is_writer(study) && !study->options.case_path)
        VF_TRY(vf_file_write(study->context, vf_path_of(folder, "case.yaml").text, write_case,
                             (void *)study->problem->text));
    return vf_comm_check(study->context);
}

vf_status vf_run_output_write(vf_study *study, vf_status (*write)(vf_study *study))
{
    vf_context *context = study->context;
    VF_TRY(vf_device_wait(&study->device));
    VF_TRY(vf_comm_check(context));
    const double started = vf_seconds();
    const vf_status status = vf_context_agree(context, write(study));
    study->result->write_seconds += vf_seconds() - started;
    if (status != VF_DISK_FAILURE)
        return status;
    if (!study->write_failure[0])
        vf_warn(context, "%s; the run goes on", context->message);
    memcpy(study->write_failure, context->message, sizeof study->write_failure);
    return VF_OK;
}

/* ---- Fields ---- */

static vf_status take_field(vf_study *study, vf_contents contents, vf_field *field)
{
    const vf_scales *scales = &study->sim.scales;
    const vf_field_scale scale = {-1, scales->velocity, scales->pressure, contents, scales->datum};
    return vf_field_take(&study->sim.solver, &study->sim.fluid, scale, field);
}

typedef struct {
    vf_field flow;
    vf_volume temperature;
} all_fields;

static void fill_slice(const void *source, int array, int64_t z, void *slice)
{
    const all_fields *fields = source;
    const int64_t area = fields->temperature.own.size[0] * fields->temperature.own.size[1];
    if (array < VF_ARRAY_COUNT)
        vf_field_slice(&fields->flow, (vf_field_array)array, z, slice);
    else
        memcpy(slice, fields->temperature.grey + z * area, (size_t)area * sizeof(float));
}

static vf_status take_temperature(vf_study *study, vf_volume *temperature)
{
    return vf_scalar_gather(&study->heat.transport, study->problem->heat.initial, temperature);
}

vf_status vf_run_output_field(vf_study *study, vf_contents contents, const char *path)
{
    const bool has_heat = study->heat.sim && contents != VF_CONTENTS_MEANS;
    const vf_grid *grid = &study->sim.bodies.grid;
    char remark[100];
    snprintf(remark, sizeof remark, "voxflow %s: m, m/s%s, %s step %lld", vf_version(),
             has_heat ? ", Pa and K" : " and Pa",
             contents == VF_CONTENTS_MEANS ? "averaged up to" : "at",
             (long long)study->sim.solver.steps);
    const vf_vtk_frame frame = {
        {grid->origin[0], grid->origin[1], grid->origin[2]}, grid->cell, remark};
    all_fields fields = {0};
    vf_status status = take_field(study, contents, &fields.flow);
    if (status == VF_OK && has_heat)
        status = take_temperature(study, &fields.temperature);
    if (status == VF_OK) {
        vf_voxel_arrays arrays = vf_arrays_of_field(&fields.flow, "velocity", "pressure");
        arrays.fill = fill_slice;
        arrays.source = &fields;
        if (has_heat)
            arrays.arrays[arrays.count++] =
                (vf_voxel_array){"temperature", .kind = VF_VALUES_SCALAR};
        status = vf_vtk_write(study->context, path, &arrays, &frame);
    }
    vf_field_free(&fields.flow);
    vf_volume_free(&fields.temperature);
    return status;
}

static vf_status write_last_fields(vf_study *study)
{
    const char *folder = study->options.out_folder;
    if (study->problem->output.fields)
        VF_TRY(vf_run_output_field(study, VF_CONTENTS_POPULATIONS,
                                   vf_path_of(folder, "flow.vti").text));
    if (!study->problem->output.mean_field)
        return VF_OK;
    if (study->averaged_steps == 0)
        return vf_run_warn(study,
                           "the run stopped before time.average_from, so there is no mean field");
    return vf_run_output_field(study, VF_CONTENTS_MEANS, vf_path_of(folder, "mean.vti").text);
}

static vf_status keep_fields(vf_study *study)
{
    vf_run_result *result = study->result;
    vf_field field;
    vf_status status = take_field(study, VF_CONTENTS_POPULATIONS, &field);
    if (status == VF_OK)
        status =
            vf_field_keep(study->context, &field, VF_ARRAY_VELOCITY, result, &result->velocity);
    if (status == VF_OK)
        status =
            vf_field_keep(study->context, &field, VF_ARRAY_PRESSURE, result, &result->pressure);
    vf_field_free(&field);
    vf_volume temperature = {0};
    if (status == VF_OK && study->heat.sim)
        status = take_temperature(study, &temperature);
    if (status == VF_OK && study->heat.sim &&
        !(result->temperature =
              vf_arena_copy(study->context, result, temperature.grey,
                            (size_t)vf_voxel_count(result->size) * sizeof(float))))
        status = VF_NO_MEMORY;
    vf_volume_free(&temperature);
    return status;
}

/* ---- Pictures and the report ---- */

/* A preview has the picture alone, and a flat case the file alone. */
static vf_status write_surface(vf_study *study, vf_flow_report *report)
{
    const char *folder = study->options.out_folder;
    char remark[100];
    snprintf(remark, sizeof remark, "voxflow %s: m and Pa, at step %lld", vf_version(),
             (long long)study->result->steps);
    vf_facets facets;
    vf_status status = vf_run_surface_find(&study->sim, report->has_flow_pictures, &facets);
    const bool writes = status == VF_OK && facets.facet_count > 0 && is_writer(study);
    report->has_surface = writes && !study->result->is_flat;
    if (report->has_surface)
        status =
            vf_run_surface_draw(&study->sim, &facets, vf_path_of(folder, "surface_3d.png").text);
    if (writes && status == VF_OK && report->has_flow_pictures)
        status = vf_facets_write(study->context, vf_path_of(folder, "surface.vtp").text, &facets,
                                 remark);
    vf_run_surface_free(&facets);
    return status;
}

static vf_status write_report(vf_study *study)
{
    vf_context *context = study->context;
    const vf_body *first = study->sim.bodies.count ? study->sim.bodies.list : NULL;
    vf_flow_report report = {study->options.out_folder,
                             study->result,
                             first && first->given->kind == VF_BODY_MESH,
                             isfinite(study->result->average_from),
                             .picture_count = vf_pictured_count(&study->sim),
                             .view = study->camera.view};
    VF_TRY(report.has_flow_pictures ? vf_camera_read(&study->camera) : VF_OK);
    const vf_status surface = write_surface(study, &report);
    if (!is_writer(study))
        return surface;
    VF_TRY(vf_flow_tables_write(context, report.folder, study->result));
    VF_TRY(surface);
    for (int quantity = 0; quantity < report.picture_count && report.has_flow_pictures;
         quantity++) {
        vf_colour_bar colours;
        vf_camera_develop(&study->camera, quantity);
        VF_TRY(vf_colours_of_values(context, study->camera.values, study->camera.sampler.count,
                                    quantity, &colours));
        VF_TRY(vf_flow_picture_write(
            context, vf_path_of(report.folder, "%s.png", vf_pictured_name(quantity)).text,
            &study->camera, &colours));
    }
    if (first && report.has_mesh_views)
        VF_TRY(vf_mesh_views_write(context, vf_path_of(report.folder, "views.png").text,
                                   &first->mesh, &first->placement));
    VF_TRY(vf_cell_pictures_write(context, report.folder, study->result));
    return vf_flow_report_write(context, &report);
}

static vf_status warn_of_leftover(vf_study *study, const char *name, bool is_renewed)
{
    const vf_path path = vf_path_of(study->options.out_folder, "%s", name);
    return is_renewed || access(path.text, F_OK) != 0
               ? VF_OK
               : vf_run_warn(study, "%s is left from an earlier job, and is not of this result",
                             path.text);
}

/* An interrupted run has little time left, so it leaves the large fields to its resumption. */
vf_status vf_run_output_conclude(vf_study *study)
{
    vf_run_result *result = study->result;
    const bool is_whole =
        strcmp(result->outcome, "ended") == 0 || strcmp(result->outcome, "steady") == 0;
    if (is_whole && study->options.keep_fields)
        VF_TRY(keep_fields(study));
    if (is_whole && study->options.out_folder)
        VF_TRY(vf_run_output_write(study, write_last_fields));
    if (study->options.out_folder && !study->options.preview) {
        VF_TRY(warn_of_leftover(study, "flow.vti", is_whole && study->problem->output.fields));
        VF_TRY(warn_of_leftover(study, "mean.vti", is_whole && study->averaged_steps));
    }
    result->total_seconds = vf_seconds() - study->started;
    return study->options.out_folder ? vf_run_output_write(study, write_report) : VF_OK;
}
