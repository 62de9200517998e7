/* Finds a file's format, and opens it with that format's reader. */
#include "base/memory.h"
#include "base/text.h"
#include "image/formats/readers.h"
#include "image/formats/unread.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { SMALL_PICTURE_BYTES = 32 << 20 };

typedef struct {
    const char *name;
    vf_signature signature;
    vf_image_opening *open;
    /* Set if a file may hold several arrays. Then --offset passes over its header too. */
    bool is_container;
} format;

static const format formats[] = {
    {"TIFF", {".tif", VF_MAGIC("II*\0")}, vf_tiff_open, false},
    {"TIFF", {".tiff", VF_MAGIC("MM\0*")}, vf_tiff_open, false},
    {"TIFF", {".btf", VF_MAGIC("II+\0")}, vf_tiff_open, false},
    {"TIFF", {".tf8", VF_MAGIC("MM\0+")}, vf_tiff_open, false},
    {"PNG", {".png", VF_MAGIC("\x89PNG\r\n")}, vf_png_open, false},
    {"BMP", {".bmp", VF_NO_MAGIC}, vf_bmp_open, false},
    {"NumPy", {".npy", VF_MAGIC("\x93NUMPY")}, vf_npy_open, false},
    {"MetaImage", {".mhd", VF_MAGIC("ObjectType")}, vf_metaimage_open, false},
    {"MetaImage", {".mha", VF_MAGIC("NDims")}, vf_metaimage_open, false},
    {"NRRD", {".nrrd", VF_MAGIC("NRRD000")}, vf_nrrd_open, false},
    {"NRRD", {".nhdr", VF_NO_MAGIC}, vf_nrrd_open, false},
    {"Amira", {".am", VF_MAGIC("# AmiraMesh")}, vf_amira_open, true},
    {"Amira", {"", VF_MAGIC("# Avizo")}, vf_amira_open, true},
    {"VTK", {".vtk", VF_MAGIC("# vtk DataFile")}, vf_vtk_open, true},
    {"VTI", {".vti", VF_MAGIC("<VTKFile")}, vf_vti_open, true},
    {"MATLAB", {".mat", VF_MAGIC("MATLAB ")}, vf_matlab_open, true},
    {"HDF5", {".h5", VF_MAGIC("\x89HDF\r\n")}, vf_hdf5_open, true},
    {"HDF5", {".hdf5", VF_NO_MAGIC}, vf_hdf5_open, true},
    {"HDF5", {".hdf", VF_NO_MAGIC}, vf_hdf5_open, true},
    {"HDF5", {".nxs", VF_NO_MAGIC}, vf_hdf5_open, true},
    {"HDF5", {".nc", VF_NO_MAGIC}, vf_hdf5_open, true},
    {"MRC", {".mrc", VF_MAGIC_AT(208, "MAP ")}, vf_package_open, true},
    {"NIfTI", {".nii", VF_MAGIC_AT(344, "n+1\0")}, vf_package_open, true},
    {"DICOM", {".dcm", VF_MAGIC_AT(128, "DICM")}, vf_package_open, true},
};
static const format raw_format = {.name = "raw", .open = vf_raw_open};
static const format folder_format = {
    .name = "slices", .open = vf_folder_open, .is_container = true};

/* At most one is set, and neither for a raw file. */
typedef struct {
    const format *read;
    const vf_unread_format *unread;
} identity;

static identity identity_by(const vf_file_start *start, vf_evidence evidence)
{
    for (size_t i = 0; i < VF_COUNT(formats); i++)
        if (vf_signature_matches(&formats[i].signature, start, evidence))
            return (identity){.read = &formats[i]};
    return (identity){.unread = vf_unread_format_find(start, evidence)};
}

/* The suffix decides, and then the first bytes. Only they tell the two kinds of NetCDF apart. */
static identity identity_of(const vf_file_start *start)
{
    const identity named = identity_by(start, VF_BY_SUFFIX), seen = identity_by(start, VF_BY_MAGIC);
    const bool is_classic = vf_has_suffix(start->name, ".nc") && seen.unread;
    return (named.read || named.unread) && !is_classic ? named : seen;
}

const char *vf_format_of_name(const char *name)
{
    const vf_file_start start = vf_start_of_name(name);
    const format *found = identity_by(&start, VF_BY_SUFFIX).read;
    return found ? found->name : NULL;
}

static bool is_raw_after_header(const vf_input *input)
{
    return input->options.offset > 0 && vf_has_suffix(input->start.name, ".raw");
}

static bool is_named(const vf_input *input)
{
    const identity named = identity_by(&input->start, VF_BY_SUFFIX);
    return named.read || named.unread || is_raw_after_header(input);
}

static vf_status identify(vf_context *context, const vf_input *input, const format **found)
{
    const char *path = input->path.text;
    const identity known = identity_of(&input->start);
    *found = known.read ? known.read : &raw_format;
    /* A user who gives an offset knows of the header, and of plain voxels after it. */
    if (is_raw_after_header(input) ||
        (input->options.offset > 0 &&
         ((*found)->is_container || (known.unread && !known.unread->is_packed)))) {
        *found = &raw_format;
        return VF_OK;
    }
    if (known.unread)
        return VF_FAIL(context, VF_BAD_INPUT, "%s is %s%s%s; %s", path, known.unread->name,
                       input->compression ? " within " : "",
                       input->compression ? input->compression : "", known.unread->advice);
    if (!known.read && !input->options.type && vf_file_start_is_numbers(&input->start))
        return VF_FAIL(context, VF_BAD_INPUT,
                       "%s is numbers written as text; read it with numpy.loadtxt, shape it as "
                       "[z, y, x] and save it with numpy.save",
                       path);
    return VF_OK;
}

/* The caller frees the image, after a failure too. */
static vf_status open_input(vf_context *context, const vf_input *input, vf_image **made)
{
    const vf_open_options *options = &input->options;
    const format *found = &folder_format;
    VF_TRY(vf_image_create(context, input->path.text, made));
    vf_image *image = *made;
    VF_TRY(input->source ? identify(context, input, &found) : VF_OK);
    if (found != &raw_format && (options->type || options->big_endian || options->offset))
        return VF_FAIL(context, VF_BAD_INPUT,
                       "%s is %s, which says how it is stored; --type, --endian and --offset are "
                       "for raw files",
                       image->name, found->name);
    VF_TRY(found->is_container ? VF_OK : vf_input_refuse_dataset(context, input));
    image->format = found->name;
    if (input->archive && input->path.text[input->on_disk])
        vf_text_append(image->dataset, sizeof image->dataset, "%s",
                       input->path.text + input->on_disk + 1);
    VF_TRY(found->open(context, input, image));
    if (vf_open_has_size(options) && memcmp(options->size, image->size, sizeof image->size) != 0)
        return VF_FAIL(context, VF_BAD_INPUT, "%s is %s but --size says %s; leave --size out",
                       image->name, vf_text_size(image->size).text,
                       vf_text_size(options->size).text);
    return VF_OK;
}

vf_status vf_picture_open(vf_context *context, vf_source *source, vf_image **image)
{
    vf_input input;
    VF_TRY(vf_input_of_source(context, source, &input));
    return open_input(context, &input, image);
}

static vf_status refuse_part_of_set(vf_context *context, const vf_image *image)
{
    char share[96] = "whose axes are in another file";
    if (image->set.slices)
        snprintf(share, sizeof share, "with %" PRId64 " of the slices along the axis Z = %" PRId64,
                 image->size[2], image->set.slices);
    return VF_FAIL(
        context, VF_BAD_INPUT, "%s is one file of an OME set, %s; %s", image->name, share,
        image->size[2] == 1 ? "give the folder that holds them all" : "save the set as one stack");
}

/* Decodes a small picture now, so that a damaged one is refused before a device is started. */
static vf_status try_small_picture(vf_context *context, vf_image *image)
{
    char *pixels = NULL;
    if (image->size[2] > 1 || vf_image_slice_bytes(image) > SMALL_PICTURE_BYTES)
        return VF_OK;
    VF_TRY(VF_ALLOCATE(context, pixels, vf_image_slice_bytes(image), "a picture"));
    const vf_status status = image->read_slice(context, image, 0, pixels);
    free(pixels);
    return status;
}

/* From here on, the image is called by the path and the dataset that were given. */
static vf_status complete(vf_context *context, const char *path, const char *dataset,
                          vf_image *image)
{
    VF_TRY(image->set.is_member ? refuse_part_of_set(context, image)
                                : try_small_picture(context, image));
    free(image->name);
    return vf_text_copy(
        context,
        dataset && *dataset ? vf_path_of(path, "%s", dataset + strspn(dataset, "/")).text : path,
        &image->name);
}

vf_status vf_image_open(vf_context *context, const char *path, const vf_open_options *options,
                        vf_image **image)
{
    static const vf_input_kind images = {is_named, vf_archive_list_images};
    vf_input input;
    *image = NULL;
    vf_status status = vf_input_find(context, path, options, &images, &input);
    if (status == VF_OK)
        status = open_input(context, &input, image);
    if (status == VF_OK)
        status = complete(context, path, input.options.dataset, *image);
    vf_input_free(&input);
    if (status != VF_OK) {
        vf_image_free(*image);
        *image = NULL;
    }
    return status;
}
