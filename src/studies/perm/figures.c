/* Writes and reads the figures of one axis's flow. */
#include "studies/perm/figures.h"

#include "output/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

vf_path vf_figures_data_path(const char *folder, int axis)
{
    return vf_path_of(folder, "flow_%c.json", 'x' + axis);
}

#define MEMBER(key, member) VF_MEMBER(key, vf_figures, member)
static const vf_member members[] = {MEMBER("k_voxel2", k_voxel2),
                                    MEMBER("voxel", voxel_size),
                                    MEMBER("viscosity", viscosity),
                                    MEMBER("gradient", gradient),
                                    MEMBER("has_field_files", has_field_files),
                                    MEMBER("nx", size[0]),
                                    MEMBER("ny", size[1]),
                                    MEMBER("nz", size[2]),
                                    MEMBER("mean_speed", speeds.mean),
                                    MEMBER("speed_top", speeds.top),
                                    MEMBER("pressure_top", pressure_top),
                                    VF_MEMBER_OR("view_nx", vf_figures, view.size[0], 0),
                                    VF_MEMBER_OR("view_ny", vf_figures, view.size[1], 0),
                                    VF_MEMBER_OR("view_nz", vf_figures, view.size[2], 0),
                                    {0}};

static json_t *json_of(const vf_figures *figures)
{
    json_t *edges = json_array(), *shares = json_array(), *samples = json_array();
    for (int bin = 0; bin <= VF_SPEED_BINS; bin++) {
        edges = vf_json_followed_by(
            edges, json_real(VF_SLOWEST_BIN * pow(10, (double)bin / VF_SPEED_BINS_PER_DECADE)));
        if (bin < VF_SPEED_BINS)
            shares = vf_json_followed_by(shares, json_real(figures->speeds.shares[bin]));
    }
    for (int i = 0; i < figures->sample_count; i++)
        samples =
            vf_json_followed_by(samples, json_pack("[If]", (json_int_t)figures->samples[i].step,
                                                   figures->samples[i].k_voxel2));
    json_t *out = vf_json_with(vf_record_write(members, figures), "schema", json_integer(1));
    out = vf_json_with(out, "speed_edges", edges);
    out = vf_json_with(out, "speed_shares", shares);
    return vf_json_with(out, "convergence", samples);
}

vf_status vf_figures_write(vf_context *context, const char *folder, int axis, const vf_field *field,
                           vf_figure_scale scale, vf_figures *figures)
{
    VF_TRY(vf_speeds_measure(context, field, &figures->speeds));
    const double speed_unit = scale.is_scaled ? 1e6 : 1;
    const vf_album album = {folder,
                            axis,
                            {VF_RAMP_SPEED, 0, speed_unit * figures->speeds.top, 2, "speed",
                             scale.is_scaled ? "µm/s" : "voxel units"},
                            {VF_RAMP_PRESSURE, 0, figures->pressure_top, 1, "pressure",
                             scale.is_scaled ? "Pa" : "voxel units"},
                            speed_unit,
                            scale.cell,
                            scale.is_scaled,
                            figures->view};
    const vf_status status = vf_album_write(context, field, &album);
    if (status != VF_OK || vf_context_rank(context) > 0)
        return status;
    json_t *json = json_of(figures);
    char *text = json ? json_dumps(json, JSON_INDENT(1)) : NULL;
    json_decref(json);
    return vf_json_save(context, vf_figures_data_path(folder, axis).text, text);
}

bool vf_figures_read(const char *folder, int axis, vf_figures *figures)
{
    json_t *json = json_load_file(vf_figures_data_path(folder, axis).text, 0, NULL);
    const json_t *shares = json_object_get(json, "speed_shares"),
                 *samples = json_object_get(json, "convergence");
    const bool whole =
        vf_record_read(members, json, figures) && json_array_size(shares) == VF_SPEED_BINS;
    for (size_t bin = 0; bin < VF_SPEED_BINS; bin++)
        figures->speeds.shares[bin] = json_number_value(json_array_get(shares, bin));
    figures->sample_count = (int)VF_MIN(json_array_size(samples), VF_HISTORY);
    for (size_t i = 0; i < (size_t)figures->sample_count; i++) {
        figures->samples[i].step =
            json_integer_value(json_array_get(json_array_get(samples, i), 0));
        figures->samples[i].k_voxel2 =
            json_number_value(json_array_get(json_array_get(samples, i), 1));
    }
    json_decref(json);
    return whole;
}
