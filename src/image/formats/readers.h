/* The readers of the image formats, and what they ask of each other. */
#ifndef VF_IMAGE_FORMATS_READERS_H
#define VF_IMAGE_FORMATS_READERS_H

#include "image/formats/axes.h"
#include "image/formats/input.h"

/* A format's opener sets the image's size, type and functions, and keeps the sources it needs. */
typedef vf_status vf_image_opening(vf_context *context, const vf_input *input, vf_image *image);
vf_image_opening vf_raw_open, vf_tiff_open, vf_png_open, vf_bmp_open, vf_npy_open,
    vf_metaimage_open, vf_nrrd_open, vf_amira_open, vf_vtk_open, vf_vti_open, vf_hdf5_open,
    vf_matlab_open, vf_folder_open;
/* This one hands the file to the context's opener, for the format that the image names. */
vf_image_opening vf_package_open;

/* Opens a slice of a folder. The caller frees the image, after a failure too. */
vf_status vf_picture_open(vf_context *context, vf_source *source, vf_image **image);
/* Returns the name of the format that a file's suffix stands for, or NULL. */
const char *vf_format_of_name(const char *name);
/* Returns "Zarr" or "DICOM" if that is what a folder with these names is, or else NULL. */
const char *vf_package_format_of(vf_context *context, const char *folder, const vf_series *names);
bool vf_name_is_of_zarr(const char *name);
vf_status vf_npy_peek_axes(vf_context *context, vf_source *source, vf_axes *axes);
/* Lists the volumes, the folders of slices and the other files of an archive. */
vf_status vf_archive_list_images(vf_context *context, const vf_archive *archive,
                                 vf_candidates *list);

static inline bool vf_open_has_size(const vf_open_options *options)
{
    return options->size[0] || options->size[1] || options->size[2];
}

/* An array of three long axes or more is likely to be the image, and one of two may be. */
static inline vf_standing vf_standing_of_axes(const vf_axes *axes)
{
    const int count = vf_axes_count_long(axes);
    return count > 2 ? VF_LIKELY : count == 2 ? VF_POSSIBLE : VF_ONLY_BY_NAME;
}

/* Chooses among the arrays of a file, and notes the choice in the image. */
static inline vf_status vf_image_choose(vf_context *context, const vf_input *input,
                                        const vf_candidates *list, vf_image *image, size_t *chosen)
{
    VF_TRY(vf_candidates_choose(context, list, image->name, input->dataset.text, chosen));
    vf_text_append(image->dataset, sizeof image->dataset, "%s%s", image->dataset[0] ? "/" : "",
                   list->items[*chosen].name);
    return VF_OK;
}

#endif
