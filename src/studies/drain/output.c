/* Writes the files of a drainage study. */
#include "base/memory.h"
#include "output/csv.h"
#include "studies/common/swof.h"
#include "studies/drain/report.h"
#include "studies/drain/schema.h"
#include "studies/drain/study.h"

#include <stdlib.h>

static vf_colour colour_of_fluid(const void *radius2, uint32_t number)
{
    return number >= *(const uint32_t *)radius2 ? VF_COLOUR_NON_WETTING : VF_COLOUR_WETTING;
}

static vf_status write_pictures(const vf_drain_study *study)
{
    static const char *const names[] = {"breakthrough", "drained", "imbibed"};
    const vf_pore_space *space = &study->space;
    const vf_pore_body states[] = {{&study->drainage, study->throat2, VF_COLOUR_NON_WETTING},
                                   {&study->drainage, 1, VF_COLOUR_NON_WETTING},
                                   {&study->imbibition, study->beyond2, VF_COLOUR_NON_WETTING}};
    for (size_t i = study->throat2 == 0; i < VF_COUNT(states); i++)
        VF_TRY(vf_pore_slice_write(
            study->context, vf_path_of(study->folder.path, "fluids_%s.png", names[i]).text, space,
            vf_plane_along(space->gathered.whole, study->axis),
            &(vf_pore_palette){states[i].numbers, colour_of_fluid, .user = &states[i].least}));
    if (study->throat2 == 0)
        return VF_OK;
    return vf_pore_view_write(study->context, vf_path_of(study->folder.path, "fluids_3d.png").text,
                              space, study->throat2, (vf_pore_body[]){states[0], states[2]});
}

/* The last row is the full sample, at the pressure with which the other fluid first enters. */
static vf_status write_swof(const vf_drain_study *study)
{
    const vf_drain_result *result = study->result;
    const vf_drain_point *entry = result->drainage[0];
    vf_swof_row *rows = NULL;
    size_t count = 0;
    char title[200] = "";
    VF_TRY(VF_ALLOCATE(study->context, rows, result->drainage_count + 1, "a table"));
    for (size_t i = result->drainage_count; i-- > 0;) {
        const vf_drain_point *point = result->drainage[i];
        entry = point->sw < 1 ? point : entry;
        if (!isnan(point->krw))
            rows[count++] = (vf_swof_row){point->sw, point->krw, point->krn, point->pc,
                                          point->doubts ? "doubtful; see drainage.csv" : NULL};
    }
    rows[count++] = (vf_swof_row){1, 1, 0, .pc = entry->pc};
    vf_text_append(title, sizeof title, "primary drainage along %c, at %s mN/m and %s degrees",
                   'x' + study->axis, vf_text_number(1e3 * study->options.tension, 6).text,
                   vf_text_number(study->options.angle, 6).text);
    const vf_status status = vf_swof_write(
        study->context, vf_path_of(study->folder.path, "swof.inc").text, title, rows, count);
    free(rows);
    return status;
}

static vf_status write_files(vf_drain_study *study, const json_t *result)
{
    static const char *const curves[] = {"drainage", "imbibition", "mercury"};
    vf_context *context = study->context;
    const char *folder = study->folder.path;
    const vf_pore_maps maps = vf_drain_maps(study);
    VF_TRY(vf_out_folder_clear(context, &study->folder, VF_KEEP_NOTHING));
    VF_TRY(vf_json_save(context, vf_path_of(folder, "result.json").text,
                        vf_drain_result_json(study->result)));
    for (size_t i = 0; i < VF_COUNT(curves); i++)
        VF_TRY(vf_csv_save(context, vf_path_of(folder, "%s.csv", curves[i]).text,
                           json_object_get(result, curves[i])));
    if (isfinite(study->result->krn_end))
        VF_TRY(write_swof(study));
    VF_TRY(write_pictures(study));
    if (!study->options.omit_field_files)
        VF_TRY(vf_pore_maps_write(context, &maps, folder, "fluids",
                                  "a cell is non-wetting in the states whose squared radius, in "
                                  "voxels, is at most its value"));
    return vf_sheet_write(context, folder, result, &vf_drain_layout);
}

vf_status vf_drain_output_write(void *user)
{
    vf_drain_study *study = user;
    json_t *result = vf_results_object(vf_drain_result_rows, study->result);
    const vf_status status = write_files(study, result);
    json_decref(result);
    return status;
}
