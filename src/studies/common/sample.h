/* What every study of an image shares about its sample: options, warnings and a summary. */
#ifndef VF_STUDIES_COMMON_SAMPLE_H
#define VF_STUDIES_COMMON_SAMPLE_H

#include "image/sample/masks.h"
#include "image/sample/segmentation.h"
#include "output/results.h"
#include "studies/common/options.h"

/* A study's table has these two groups, and a row that points its own options to them. */
extern const vf_option vf_pore_option_rows[], vf_sample_option_rows[];
#define VF_OPTION_SAMPLE(type)                                                                     \
    NULL, "sample", "vf_sample_options", "the sample's options",                                   \
        VF_OPTION_FIELD(VF_OPTION_STRUCT, type, sample)

/* These rows suit any struct of options that has the same members. */
// clang-format off
#define VF_OPTION_FIELD_ROWS(type)                                                                 \
    {"--out", "out", "DIR", "write a report, pictures and fields there",                           \
     VF_OPTION_FIELD(VF_OPTION_PATH, type, out_folder)},                                           \
    {NULL, "fields", NULL, "keep the fields in the result",                                        \
     VF_OPTION_FIELD(VF_OPTION_SWITCH, type, keep_fields)},                                        \
    {"--no-fields", "fields", NULL, "leave out the large VTK and .npy files",                      \
     VF_OPTION_FIELD(VF_OPTION_SWITCH, type, omit_field_files), .marks = VF_OPTION_NEGATED}
#define VF_OPTION_CHECKPOINT_ROWS(type)                                                            \
    {"--checkpoint", "checkpoint", "FILE", "save progress there, also when stopped",               \
     VF_OPTION_FIELD(VF_OPTION_PATH, type, checkpoint_path)},                                      \
    {"--checkpoint-every", "checkpoint_every", "SECONDS", "default 600",                           \
     VF_OPTION_FIELD(VF_OPTION_POSITIVE, type, checkpoint_seconds), .default_value = 600},         \
    {"--resume", "resume", "FILE", "go on from a checkpoint of this case",                         \
     VF_OPTION_FIELD(VF_OPTION_PATH, type, resume_path)}
// clang-format on

/* Copies `given`, which may be NULL. The pore values, the crop and the voxel size of `defaults`
 * take the place of those that it lacks. */
vf_status vf_sample_options_take(vf_context *context, const vf_sample_options *given,
                                 vf_sample_options defaults, vf_sample_options *options);

/* Warnings wait here until there is a result to keep them. */
typedef struct {
    char texts[12][500];
    size_t count;
} vf_warnings;

VF_PRINTF(2) void vf_warnings_add(vf_warnings *warnings, const char *format, ...);

/* Gives a warning to the listener and to a result's list. */
vf_status vf_warning_issue(vf_context *context, const char *text, void *result,
                           const char *const **list, size_t *count);
/* Does that with each of `warnings`, and empties them. */
vf_status vf_warnings_issue(vf_context *context, vf_warnings *warnings, void *result,
                            const char *const **list, size_t *count);

/* Refuses a header's voxel size that cannot be used, unless `options` override it. It sets
 * `*source` to where the size is from, or to NULL if there is none. */
vf_status vf_sample_vet_voxel(vf_context *context, const vf_image *image,
                              const vf_sample_options *options, const char **source,
                              vf_warnings *warnings);

/* Tells the listener what was made of the image, and warns of a doubtful threshold. */
void vf_sample_announce(vf_context *context, const vf_sample *sample, vf_warnings *warnings);

/* Makes a summary in an arena. `share` is that of the sample's box which belongs to it. */
vf_status vf_sample_summarise(vf_context *context, void *arena, const vf_sample *sample,
                              double share, const vf_sample_summary **summary);

/* Writes the keys `voxel_sides_m` and `sample`, given a pointer to a summary's pointer. */
vf_result_writer vf_result_sample;
/* These rows suit any result that has the same members. */
// clang-format off
#define VF_RESULT_SAMPLE_ROWS(type)                                                                \
    {"image", VF_RESULT_FIELD(type, image)},                                                       \
    {"size", VF_RESULT_FIELD(type, size)},                                                         \
    {"crop", VF_RESULT_FIELD(type, crop)},                                                         \
    {"voxel_m", VF_RESULT_FIELD(type, voxel_size)},                                                \
    {NULL, VF_RESULT_FIELD_AS(vf_result_sample, type, sample)},                                    \
    {"porosity", VF_RESULT_FIELD(type, porosity)}
// clang-format on

/* Refuses the options that tell only pore from solid. `option` is the flag of the phases. */
vf_status vf_phases_check_sample(vf_context *context, const vf_sample_options *options,
                                 const char *option);
/* Adds a warning if the sample's grid is coarser than its image. */
void vf_phases_warn_of_coarsening(const vf_sample *sample, vf_warnings *warnings);

#endif
