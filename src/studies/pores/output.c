/* Writes the files of a study of pores. */
#include "output/csv.h"
#include "studies/pores/report.h"
#include "studies/pores/schema.h"
#include "studies/pores/study.h"

/* The colours end at this quantile of the radii. */
#define TOP_QUANTILE 0.99

typedef struct {
    vf_colour_bar bar;
    double per_cell;
} radius_scale;

static vf_colour colour_of_radius(const void *user, uint32_t radius2)
{
    const radius_scale *scale = user;
    return vf_colour_of(&scale->bar, scale->per_cell * sqrt(radius2));
}

static vf_status write_pictures(const vf_pores_study *study)
{
    const vf_pores_result *result = study->result;
    const vf_pore_space *space = &study->space;
    const char *folder = study->folder.path;
    const vf_length_unit unit = vf_length_unit_of(result->voxel_size);
    radius_scale scale = {{VF_RAMP_SPEED, 0, 0, 1, "radius", unit.name},
                          unit.per_voxel / space->sample.options.resample};
    double smaller = 0;
    for (size_t i = 0; i < result->size_count && smaller < TOP_QUANTILE; i++) {
        scale.bar.high = unit.per_voxel * result->sizes[i]->radius;
        smaller += result->sizes[i]->share;
    }
    const vf_pore_palette palette = {&study->thickness, colour_of_radius, &scale, &scale.bar};
    for (int number = 0; number < 3; number++) {
        const vf_plane plane = vf_plane_of(space->gathered.whole, number);
        if (vf_plane_is_worth_showing(space->gathered.whole, number))
            VF_TRY(vf_pore_slice_write(study->context,
                                       vf_path_of(folder, "radius_%s.png", plane.name).text, space,
                                       plane, &palette));
    }
    const vf_pore_body bodies[] = {{&study->thickness, 1, {74, 132, 186}},
                                   {&study->thickness, study->median2, {200, 96, 72}}};
    return vf_pore_view_write(study->context, vf_path_of(folder, "pores_3d.png").text, space,
                              study->throat2, bodies);
}

static vf_status write_profiles(const vf_pores_study *study)
{
    const vf_sample *sample = &study->space.sample;
    json_t *rows = json_array();
    for (int axis = 0; axis < 3; axis++) {
        const vf_pores_axis *along = study->result->axis[axis];
        for (int64_t layer = 0; along && layer < (int64_t)along->profile_count; layer++)
            rows = vf_json_followed_by(
                rows, json_pack("{ss sf so}", "axis", vf_json_axis_key(axis), "place_voxels",
                                (vf_sample_place(sample, axis, layer) +
                                 vf_sample_place(sample, axis, layer + 1)) /
                                    2,
                                "porosity", vf_json_number(along->profile[layer])));
    }
    const vf_status status =
        vf_csv_save(study->context, vf_path_of(study->folder.path, "profiles.csv").text, rows);
    json_decref(rows);
    return status;
}

static vf_status write_files(vf_pores_study *study, const json_t *result)
{
    vf_context *context = study->context;
    const char *folder = study->folder.path;
    const vf_pore_maps maps = vf_pores_maps(study);
    VF_TRY(vf_out_folder_clear(context, &study->folder, VF_KEEP_NOTHING));
    VF_TRY(vf_json_save(context, vf_path_of(folder, "result.json").text,
                        vf_pores_result_json(study->result)));
    VF_TRY(vf_csv_save(context, vf_path_of(folder, "sizes.csv").text,
                       json_object_get(result, "sizes")));
    VF_TRY(write_profiles(study));
    VF_TRY(write_pictures(study));
    if (!study->options.omit_field_files)
        VF_TRY(vf_pore_maps_write(context, &maps, folder, "radius",
                                  "the radius of each pore's largest sphere, in voxels"));
    return vf_sheet_write(context, folder, result, &vf_pores_layout);
}

vf_status vf_pores_output_write(vf_pores_study *study)
{
    json_t *result = vf_results_object(vf_pores_result_rows, study->result);
    const vf_status status = write_files(study, result);
    json_decref(result);
    return status;
}
