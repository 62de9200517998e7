/* The options and the results of a look at an image or a mesh. */
#include "studies/info/schema.h"

#include "studies/common/sample.h"

#include <math.h>

/* ---- Options ---- */

static const vf_option output_rows[] = {
    {VF_OPTION_SAMPLE(vf_info_options)},
    {"--out", "out", "DIR", "write info.json and pictures there",
     VF_OPTION_FIELD(VF_OPTION_PATH, vf_info_options, out_folder)},
    {0}};

vf_option_table vf_info_option_table = {vf_pore_option_rows, vf_open_option_rows,
                                        vf_sample_option_rows, output_rows, NULL};

/* ---- Results for an image ---- */

#define PHASE(member) VF_RESULT_FIELD(vf_info_phase, member)
#define IMAGE(member) VF_RESULT_FIELD(vf_info_result, member)

static json_t *pore_of(const void *record)
{
    const vf_info_phase *phase = record;
    return vf_json_ranges(phase->values, phase->value_count);
}

/* An axis of one voxel has no share, and is left out. */
static json_t *by_axis(const double shares[3], bool as_truth)
{
    json_t *axes = json_object();
    for (int i = 0; i < 3; i++)
        if (isfinite(shares[i]))
            axes = vf_json_with(axes, vf_json_axis_key(i),
                                as_truth ? json_boolean(shares[i] > 0) : json_real(shares[i]));
    return axes;
}

static json_t *percolation_of(const void *record)
{
    return by_axis(((const vf_info_phase *)record)->connected, true);
}

static json_t *connected_porosity_of(const void *record)
{
    return by_axis(((const vf_info_phase *)record)->connected, false);
}

static const vf_result_row phase_rows[] = {{"pore", .write = pore_of},
                                           {"porosity", PHASE(share)},
                                           {"percolates", .write = percolation_of},
                                           {"connected_porosity", .write = connected_porosity_of},
                                           {"connected_share", PHASE(connected_share)},
                                           {"device_bytes", PHASE(device_bytes)},
                                           {"host_bytes", PHASE(host_bytes)},
                                           {"cpu_bytes", PHASE(cpu_bytes)},
                                           {0}};

static const vf_result_row bin_rows[] = {{"low", VF_RESULT_FIELD(vf_info_bin, low)},
                                         {"high", VF_RESULT_FIELD(vf_info_bin, high)},
                                         {"share", VF_RESULT_FIELD(vf_info_bin, share)},
                                         {0}};

static json_t *phases_of(const void *record)
{
    const vf_info_result *result = record;
    return vf_results_list(phase_rows, result->phases, result->phase_count);
}

static json_t *bins_of(const void *record)
{
    const vf_info_result *result = record;
    json_t *bins = json_array();
    for (size_t i = 0; i < result->bin_count; i++)
        bins = vf_json_followed_by(bins, vf_results_object(bin_rows, &result->bins[i]));
    return bins;
}

static const vf_result_row image_rows[] = {
    {"image", IMAGE(image)},
    {"format", IMAGE(format)},
    {"dataset", IMAGE(dataset)},
    {"size", IMAGE(size)},
    {"type", VF_RESULT_FIELD_AS(vf_result_voxel_type, vf_info_result, type)},
    {"voxel_m", IMAGE(voxel_size)},
    {"voxel_source", IMAGE(voxel_source)},
    {"voxel_problem", IMAGE(voxel_problem)},
    {NULL, VF_RESULT_FIELD_AS(vf_result_sample, vf_info_result, sample)},
    {"grey", IMAGE(is_grey)},
    {"threshold", IMAGE(threshold)},
    {"share_not_finite", IMAGE(share_not_finite)},
    {"phases", .write = phases_of},
    {"values", .write = bins_of},
    {0}};

char *vf_info_result_json(const vf_info_result *result)
{
    return vf_results_document(image_rows, result);
}

/* ---- Results for a mesh ---- */

#define DEFECT(member) VF_RESULT_FIELD(vf_mesh_defects, member)
#define MESH(member) VF_RESULT_FIELD(vf_mesh_info_result, member)

static const vf_result_row defect_rows[] = {{"open_edges", DEFECT(open_edges)},
                                            {"crowded_edges", DEFECT(crowded_edges)},
                                            {"flipped_faces", DEFECT(flipped_faces)},
                                            {"wrong_normals", DEFECT(wrong_normals)},
                                            {"degenerate_faces", DEFECT(degenerate_faces)},
                                            {0}};

static json_t *defects_of(const void *record)
{
    return vf_results_object(defect_rows, ((const vf_mesh_info_result *)record)->defects);
}

static const vf_result_row mesh_rows[] = {{"mesh", MESH(mesh)},
                                          {"format", MESH(format)},
                                          {"triangles", MESH(triangles)},
                                          {"parts", MESH(parts)},
                                          {"low", MESH(low)},
                                          {"high", MESH(high)},
                                          {"volume", MESH(volume)},
                                          {"volume_uncertainty", MESH(volume_uncertainty)},
                                          {"voxelised_volume", MESH(voxelised_volume)},
                                          {"area", MESH(area)},
                                          {"frontal_area", MESH(frontal_area)},
                                          {"defects", .write = defects_of},
                                          {0}};

char *vf_mesh_info_result_json(const vf_mesh_info_result *result)
{
    return vf_results_document(mesh_rows, result);
}
