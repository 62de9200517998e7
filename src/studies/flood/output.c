/* Writes the files of a flood, and keeps its last state. */
#include "base/arena.h"
#include "base/memory.h"
#include "image/morphology/clusters.h"
#include "image/planes.h"
#include "output/csv.h"
#include "output/field_files.h"
#include "output/legend.h"
#include "studies/common/axis_fields.h"
#include "studies/common/swof.h"
#include "studies/flood/report.h"
#include "studies/flood/schema.h"
#include "studies/flood/study.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    vf_flood_study *study;
    vf_extent box; /* This is the whole sample, or only the plane of its picture. */
    float *colours;
} state;

static vf_status write_picture(const state *s, const char *path)
{
    const vf_flood_study *study = s->study;
    const vf_plane plane = vf_plane_along(study->rig.size, study->rig.axis);
    vf_picture picture = {plane.width, plane.height, NULL};
    VF_TRY(VF_ALLOCATE(study->context, picture.pixels, (uint64_t)(plane.width * plane.height),
                       "a picture"));
    for (int64_t pixel = 0; pixel < plane.width * plane.height; pixel++) {
        int64_t at[3];
        vf_plane_locate(&plane, pixel, at);
        const double share = s->colours[vf_extent_index(&s->box, at)];
        picture.pixels[pixel] =
            isnan(share) ? VF_COLOUR_SOLID
                         : vf_colour_between(VF_COLOUR_WETTING, VF_COLOUR_NON_WETTING, share);
    }
    const vf_legend legend = {study->result->voxel_size * (double)plane.stride /
                                  study->space.sample.options.resample,
                              .is_in_metres = true};
    const vf_status status =
        vf_legend_write(study->context, path, &picture, vf_picture_zoom(study->rig.size), &legend);
    free(picture.pixels);
    return status;
}

static void fill_slice(const void *source, int array, int64_t z, void *slice)
{
    (void)array;
    const state *s = source;
    const int64_t area = s->box.size[0] * s->box.size[1];
    memcpy(slice, s->colours + z * area, (size_t)area * sizeof *s->colours);
}

static vf_path case_path(const vf_flood_study *study)
{
    return vf_path_of(study->folder.path, "points/fluids_00001.json");
}

/* A resumed flood keeps its earlier points, if the file beside them says that they are of its case.
 */
static vf_status clear_folder(vf_flood_study *study, long long last_point)
{
    json_t *owner = json_load_file(case_path(study).text, 0, NULL);
    vf_kept_files kept = VF_KEEP_NOTHING;
    kept.last_point = json_equal(owner, study->identity) ? last_point : 0;
    json_decref(owner);
    return vf_out_folder_clear(study->context, &study->folder, kept);
}

/* The first rank calls it, as if it were the only one. */
static vf_status write_point(const state *s, bool has_field)
{
    vf_flood_study *study = s->study;
    vf_context *context = study->context;
    const vf_path folder = vf_path_of(study->folder.path, "points");
    const long long number = (long long)study->point_count;
    VF_TRY(clear_folder(study, number - 1));
    VF_TRY(vf_folder_make(context, folder.text));
    if (study->identity)
        VF_TRY(vf_json_save(context, case_path(study).text,
                            json_dumps(study->identity, JSON_INDENT(2))));
    VF_TRY(write_picture(s, vf_path_of(folder.text, "fluids_%05lld.png", number).text));
    const vf_voxel_arrays arrays = {study->rig.size,           s->box, fill_slice, s,
                                    {{.name = "non_wetting"}}, 1};
    char remark[120] = "";
    vf_text_append(remark, sizeof remark, "voxflow %s: the non-wetting fluid's share of each cell",
                   vf_version());
    const vf_vtk_frame frame = vf_sample_frame(&study->space.sample, 1, remark);
    return has_field
               ? vf_vtk_write(context, vf_path_of(folder.text, "fluids_%05lld.vti", number).text,
                              &arrays, &frame)
               : VF_OK;
}

/* A voxel may be at the outlet, or meet a free cluster through a periodic side. */
static bool leads_out(const vf_rig *rig, const vf_mask *displaced, const vf_clusters *clusters,
                      const bool *is_free, const int64_t at[3])
{
    for (int axis = 0; axis < 3 && rig->has_periodic_sides; axis++) {
        int64_t beyond[3] = {at[0], at[1], at[2]};
        beyond[axis] = rig->size[axis] - 1 - at[axis];
        if (axis != rig->axis && (at[axis] == 0 || beyond[axis] == 0) &&
            vf_mask_get(displaced, beyond) && is_free[vf_clusters_at(clusters, beyond)])
            return true;
    }
    return at[rig->axis] == rig->size[rig->axis] - 1;
}

static vf_status count_trapped(const state *s, vf_mask *displaced, vf_clusters *clusters,
                               bool **is_free)
{
    vf_flood_study *study = s->study;
    const int64_t *size = study->rig.size;
    const bool is_non_wetting = study->options.inject == VF_INJECT_WETTING;
    const int64_t voxels = (int64_t)vf_voxel_count(size);
    double trapped = 0;
    VF_TRY(vf_mask_create(study->context, size, displaced));
    for (int64_t i = 0; i < voxels; i++)
        vf_mask_row(displaced, i / size[0], 0)[i % size[0] >> 6] |=
            (uint64_t)(is_non_wetting ? s->colours[i] > 0.5 : s->colours[i] < 0.5)
            << (i % size[0] & 63);
    VF_TRY(vf_clusters_find(study->context, displaced, clusters));
    VF_TRY(VF_ALLOCATE(study->context, *is_free, clusters->numbers.count, "the clusters"));
    for (bool has_spread = true; has_spread;) {
        has_spread = false;
        trapped = 0;
        for (int64_t i = 0; i < voxels; i++) {
            const int64_t at[3] = {i % size[0], i / size[0] % size[1], i / size[0] / size[1]};
            if (!vf_mask_get(displaced, at) || (*is_free)[vf_clusters_at(clusters, at)])
                continue;
            trapped++;
            if (leads_out(&study->rig, displaced, clusters, *is_free, at))
                has_spread = (*is_free)[vf_clusters_at(clusters, at)] = true;
        }
    }
    study->result->trapped = trapped / study->fluids.sample_cells;
    return VF_OK;
}

static vf_status conclude(const state *s)
{
    vf_flood_study *study = s->study;
    vf_mask displaced = {0};
    vf_clusters clusters = {0};
    bool *is_free = NULL;
    const vf_status status = study->options.protocol == VF_PROTOCOL_DISPLACE
                                 ? count_trapped(s, &displaced, &clusters, &is_free)
                                 : VF_OK;
    free(is_free);
    vf_clusters_free(&clusters);
    vf_mask_free(&displaced);
    if (status != VF_OK || !study->options.keep_fields)
        return status;
    study->result->field = vf_arena_copy(study->context, study->result, s->colours,
                                         (size_t)vf_voxel_count(s->box.size) * sizeof(float));
    return study->result->field ? VF_OK : VF_NO_MEMORY;
}

static vf_status output_state(state *s, bool is_last, bool has_field)
{
    vf_flood_study *study = s->study;
    vf_context *context = study->context;
    VF_TRY(VF_ALLOCATE(context, s->colours, (uint64_t)vf_voxel_count(s->box.size), "the fluids"));
    VF_TRY(vf_fluids_gather(&study->fluids, s->box, s->colours));
    VF_TRY(is_last ? conclude(s) : VF_OK);
    if (!study->folder.path)
        return VF_OK;
    VF_TRY(vf_comm_check(context));
    const bool writes = vf_context_rank(context) == 0;
    vf_comm *comm = vf_comm_step_aside(context);
    return vf_out_folder_tolerate(
        context, &study->folder,
        vf_comm_step_back(context, comm, writes ? write_point(s, has_field) : VF_OK));
}

/* A displacement has many points, and only every tenth gets a field. */
vf_status vf_flood_output_point(vf_flood_study *study)
{
    const vf_flood_options *options = &study->options;
    const bool is_last = study->point_count == vf_flood_planned_points(options);
    const bool has_field =
        study->folder.path && !options->omit_field_files &&
        (options->protocol != VF_PROTOCOL_DISPLACE || study->point_count % 10 == 0);
    state s = {study, .box = vf_extent_at((int64_t[3]){0}, study->rig.size)};
    if (!is_last && !study->folder.path)
        return VF_OK;
    if (!is_last && !has_field) {
        const vf_plane plane = vf_plane_along(study->rig.size, study->rig.axis);
        s.box.begin[plane.normal] = plane.position;
        s.box.size[plane.normal] = 1;
    }
    const vf_status status = output_state(&s, is_last, has_field);
    free(s.colours);
    return status;
}

static int compare_saturations(const void *first, const void *second)
{
    const vf_swof_row *a = first, *b = second;
    return (a->sw > b->sw) - (a->sw < b->sw);
}

static vf_status write_swof(const vf_flood_study *study)
{
    vf_swof_row rows[VF_FLOOD_MOST_POINTS + 2] = {{0, 0, 1, NAN, "assumed"},
                                                  {1, 1, 0, NAN, "assumed"}};
    char title[200] = "";
    for (size_t i = 0; i < study->point_count; i++) {
        const vf_flood_point *point = &study->points[i];
        rows[i + 2] = (vf_swof_row){point->sw, point->krw, point->krn, point->pc,
                                    point->converged ? NULL : "not settled"};
    }
    qsort(rows, study->point_count + 2, sizeof *rows, compare_saturations);
    vf_text_append(title, sizeof title, "steady flow along %c, at a capillary number of %s",
                   'x' + study->rig.axis, vf_text_number(study->options.capillary_number, 3).text);
    return vf_swof_write(study->context, vf_path_of(study->folder.path, "swof.inc").text, title,
                         rows, study->point_count + 2);
}

static vf_status write_files(vf_flood_study *study, const json_t *result)
{
    vf_context *context = study->context;
    const char *folder = study->folder.path;
    VF_TRY(clear_folder(study, (long long)study->point_count));
    VF_TRY(vf_json_save(context, vf_path_of(folder, "result.json").text,
                        vf_flood_result_json(study->result)));
    VF_TRY(vf_csv_save(context, vf_path_of(folder, "points.csv").text,
                       json_object_get(result, "points")));
    VF_TRY(study->options.protocol == VF_PROTOCOL_STEADY ? write_swof(study) : VF_OK);
    return vf_sheet_write(context, folder, result, &vf_flood_layout);
}

vf_status vf_flood_output_write(void *user)
{
    vf_flood_study *study = user;
    json_t *result = vf_results_object(vf_flood_result_rows, study->result);
    const vf_status status = write_files(study, result);
    json_decref(result);
    return status;
}
