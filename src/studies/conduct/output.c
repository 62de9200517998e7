/* What a conduction study gives besides its numbers: fields, pictures and a report. */
#include "output/field_pictures.h"
#include "output/html.h"
#include "studies/conduct/report.h"
#include "studies/conduct/study.h"

#include <string.h>

/* The 3D view keeps features that are about this many cells wide. */
#define FEATURE_CELLS 5.0

vf_status vf_conduct_output_prepare(vf_conduct_study *study)
{
    const vf_conduct_options *options = &study->plan.options;
    study->fields = (vf_axis_fields){
        "conduction",  {"flux", "potential"}, &study->plan.sample,  1,
        options->axes, options->out_folder,   options->keep_fields, options->omit_field_files};
    return vf_axis_fields_prepare(study->context, &study->fields, &study->folder);
}

/* This comes just before the first file, so a study that ends sooner leaves the folder as it was.
 */
static vf_status clear_folder(vf_conduct_study *study)
{
    if (study->shared.folder)
        VF_TRY(vf_out_folder_clear(study->context, study->shared.folder, VF_KEEP_NOTHING));
    return vf_out_folder_clear(study->context, &study->folder, VF_KEEP_NOTHING);
}

static vf_status write_files(vf_conduct_study *study, int axis, const vf_field *field, double cell)
{
    vf_context *context = study->context;
    const bool is_scaled = isfinite(study->result->voxel_size);
    char remark[200] = "";
    vf_text_append(remark, sizeof remark,
                   "voxflow %s: the potential falls by 1 along %c, and lengths are in %s",
                   vf_version(), 'x' + axis, is_scaled ? "m" : "voxels");
    VF_TRY(clear_folder(study));
    VF_TRY(vf_axis_fields_write(context, &study->fields, axis, field, remark));
    vf_speeds fluxes;
    VF_TRY(vf_speeds_measure(context, field, &fluxes));
    const vf_album album = {
        study->fields.folder,
        axis,
        {VF_RAMP_SPEED, 0, fluxes.top / fluxes.mean, 2, "flux", "over its mean"},
        {VF_RAMP_PRESSURE, 0, 1, 1, "potential", "share of its fall"},
        1 / fluxes.mean,
        cell,
        is_scaled,
        vf_view_choose_box(field->flowing.whole, FEATURE_CELLS)};
    VF_TRY(vf_album_write(context, field, &album));
    memcpy(study->pictures[axis].size, field->flowing.whole, sizeof field->flowing.whole);
    memcpy(study->pictures[axis].view, album.view.size, sizeof album.view.size);
    return VF_OK;
}

static vf_status save(vf_conduct_study *study, int axis, const vf_field *field, double cell)
{
    VF_TRY(vf_comm_check(study->context));
    return vf_out_folder_tolerate(study->context, &study->folder,
                                  write_files(study, axis, field, cell));
}

vf_status vf_conduct_output_take(vf_conduct_study *study, vf_conductor *conductor,
                                 vf_conduct_axis *out)
{
    const vf_conduct_plan *plan = &study->plan;
    if (!vf_conduct_takes_fields(plan))
        return VF_OK;
    const double voxel = isfinite(study->result->voxel_size) ? study->result->voxel_size : 1;
    const double cell = voxel / plan->sample.options.resample;
    const double length = cell * (double)plan->sample.box.size[conductor->axis];
    vf_field field;
    vf_status status =
        vf_conductor_take_field(conductor, &study->masks.pores, plan->greatest / length, &field);
    if (status == VF_OK && plan->options.keep_fields)
        status =
            vf_field_keep(study->context, &field, VF_ARRAY_VELOCITY, study->result, &out->flux);
    if (status == VF_OK && plan->options.keep_fields)
        status = vf_field_keep(study->context, &field, VF_ARRAY_PRESSURE, study->result,
                               &out->potential);
    if (status == VF_OK && plan->options.out_folder)
        status = save(study, conductor->axis, &field, cell);
    vf_field_free(&field);
    return status;
}

static vf_status write_page(vf_context *context, FILE *page, void *user)
{
    const vf_conduct_study *study = user;
    const char *folder = study->fields.folder;
    vf_conduct_page_begin(page, study->result);
    for (int axis = 0; axis < 3; axis++) {
        const vf_conduct_pictures *pictures = &study->pictures[axis];
        if (pictures->size[0] == 0)
            continue;
        fprintf(page, "<h2>Conduction along %c</h2>\n", 'x' + axis);
        VF_TRY(vf_html_view(context, page, folder, axis, pictures->size, pictures->view, "flux"));
        fputs("<p>Slices through the middle. What insulates is light grey, and what conducts but "
              "is on no path is dark grey. Values beyond a colour bar take the colour of its "
              "arrowhead.</p>\n",
              page);
        VF_TRY(vf_html_slices(context, page, folder, axis, pictures->size, "flux"));
        VF_TRY(vf_html_slices(context, page, folder, axis, pictures->size, "potential"));
    }
    vf_conduct_methods_write(page, study->result);
    vf_html_end(page);
    return VF_OK;
}

static vf_status write_report(void *user)
{
    vf_conduct_study *study = user;
    vf_context *context = study->context;
    const vf_path path = vf_path_of(study->fields.folder, "report.html");
    VF_TRY(clear_folder(study));
    VF_TRY(vf_json_save(context, vf_path_of(study->fields.folder, "result.json").text,
                        vf_conduct_result_json(study->result)));
    VF_TRY(vf_file_write(context, path.text, write_page, study));
    vf_note(context, "wrote %s", path.text);
    return VF_OK;
}

vf_status vf_conduct_output_conclude(vf_conduct_study *study, vf_status status)
{
    return vf_out_folder_conclude(study->context, &study->folder, status, write_report, study);
}
