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

#endif
