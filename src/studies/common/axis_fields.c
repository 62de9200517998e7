/* Makes room for the fields of a sample, and writes their files. */
#include "studies/common/axis_fields.h"

#include "base/memory.h"

#include <sys/stat.h>
#include <sys/statvfs.h>

vf_path vf_axis_fields_npy_path(const vf_axis_fields *fields, vf_field_array array, int axis)
{
    return vf_path_of(fields->folder, "%s_%c.npy", fields->names[array], 'x' + axis);
}

/* The estimate counts only the .npy files, less those that they replace. */
static vf_status check_disk(vf_context *context, const vf_axis_fields *fields, double needed)
{
    const char *folder = fields->folder;
    for (int i = 0; i < 3 * 2; i++) {
        struct stat about;
        if (fields->axes >> i / 2 & 1 &&
            stat(vf_axis_fields_npy_path(fields, (vf_field_array)(i % 2), i / 2).text, &about) == 0)
            needed -= (double)about.st_size;
    }
    struct statvfs disk;
    if (statvfs(folder, &disk) != 0 || disk.f_blocks == 0 ||
        needed <= (double)disk.f_bavail * (double)disk.f_frsize)
        return VF_OK;
    return VF_FAIL(context, VF_DISK_FAILURE,
                   "the fields need over %s, but %s has %s free; use --axis, --crop or --no-fields",
                   vf_text_bytes(needed).text, folder,
                   vf_text_bytes((double)disk.f_bavail * (double)disk.f_frsize).text);
}

vf_status vf_axis_fields_prepare(vf_context *context, const vf_axis_fields *fields,
                                 vf_out_folder *folder)
{
    int64_t size[3];
    vf_size_refine(fields->sample->box.size, fields->refine, size);
    const double bytes = vf_voxel_count(size) * sizeof(vf_field_cell);
    const int axes = __builtin_popcount(fields->axes);
    if (fields->are_kept && vf_context_ranks(context) > 1)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "several ranks cannot keep the fields in memory; give a folder for them");
    if (fields->are_kept && axes * bytes > (double)vf_memory_available())
        return VF_FAIL(context, VF_NO_MEMORY,
                       "the fields need %s and %s is free; do without them, or solve one axis",
                       vf_text_bytes(axes * bytes).text,
                       vf_text_bytes((double)vf_memory_available()).text);
    if (!fields->folder)
        return VF_OK;
    VF_TRY(vf_out_folder_spare_image(context, fields->folder, fields->sample->image->name));
    VF_TRY(vf_out_folder_claim_together(context, fields->folder, folder));
    if (vf_context_rank(context) == 0 && !fields->omits_files)
        VF_TRY(check_disk(context, fields, axes * bytes));
    return VF_OK;
}

vf_vtk_frame vf_sample_frame(const vf_sample *sample, int64_t refine, const char *remark)
{
    const double voxel = vf_sample_voxel_size(sample) > 0 ? vf_sample_voxel_size(sample) : 1;
    vf_vtk_frame frame = {.spacing = voxel * (1 / (sample->options.resample * (double)refine)),
                          .remark = remark};
    for (int i = 0; i < 3; i++)
        frame.origin[i] = voxel * sample->aspect[i] * vf_sample_place(sample, i, 0);
    return frame;
}

vf_status vf_axis_fields_write(vf_context *context, const vf_axis_fields *fields, int axis,
                               const vf_field *field, const char *remark)
{
    if (fields->omits_files)
        return VF_OK;
    const vf_vtk_frame frame = vf_sample_frame(fields->sample, fields->refine, remark);
    const vf_path vectors = vf_axis_fields_npy_path(fields, VF_ARRAY_VELOCITY, axis),
                  scalars = vf_axis_fields_npy_path(fields, VF_ARRAY_PRESSURE, axis);
    vf_voxel_arrays arrays = vf_arrays_of_field(field, fields->names[0], fields->names[1]);
    arrays.arrays[VF_ARRAY_VELOCITY].npy_path = vectors.text;
    arrays.arrays[VF_ARRAY_PRESSURE].npy_path = scalars.text;
    return vf_vtk_write(context,
                        vf_path_of(fields->folder, "%s_%c.vti", fields->stem, 'x' + axis).text,
                        &arrays, &frame);
}
