/* MetaImage: a header (.mhd) that names a data file, or one with the voxels after it (.mha). */
#include "image/formats/data_files.h"
#include "image/formats/readers.h"

#include <string.h>
#include <strings.h>

static const vf_header_choice types[] = {{"MET_UCHAR", VF_UINT8},
                                         {"MET_CHAR", VF_INT8},
                                         {"MET_USHORT", VF_UINT16},
                                         {"MET_SHORT", VF_INT16},
                                         {"MET_UINT|MET_ULONG", VF_UINT32},
                                         {"MET_INT|MET_LONG", VF_INT32},
                                         {"MET_ULONG_LONG", VF_UINT64},
                                         {"MET_LONG_LONG", VF_INT64},
                                         {"MET_FLOAT", VF_FLOAT32},
                                         {"MET_DOUBLE", VF_FLOAT64},
                                         {0}};
static const vf_header_choice truths[] = {{"True|T|1|Yes", true}, {"False|F|0|No", false}, {0}};
static const vf_header_choice only_one[] = {{"1", 1}, {0}};

/* The line that says LOCAL is the last; so is LIST, which the names of files follow. */
static vf_status read_fields(vf_header *header)
{
    bool blank = false;
    for (char *line; (line = vf_header_next_line(header, &blank));) {
        if (!*line)
            continue;
        VF_TRY(vf_header_add(header, line));
        const vf_header_field *last = &header->fields[header->count - 1];
        if (strncasecmp(last->key, "ElementDataFile", strlen("ElementDataFile")) == 0 &&
            (strcasecmp(last->value, "LOCAL") == 0 || vf_header_starts_list(last->value)))
            break;
    }
    return VF_OK;
}

static vf_status read_spacing(const vf_header *header, const vf_axes *axes, vf_image *image)
{
    const char *key = "ElementSpacing", *text = NULL;
    VF_TRY(vf_header_find(header, key, &text));
    if (!text)
        VF_TRY(vf_header_find(header, key = "ElementSize", &text));
    double lengths[VF_MAX_AXES], per_metre[VF_MAX_AXES];
    if (text && vf_header_lengths(text, axes->count, lengths, per_metre))
        vf_axes_set_spacing(axes, key, lengths, per_metre, image);
    else if (text)
        vf_image_reject_spacing(image, key, text);
    return VF_OK;
}

static vf_status open_data(vf_header *header, vf_image *image)
{
    int type = 0, big_endian = false, deflated = false, is_binary = true, ignored = 0;
    int64_t skipped = 0;
    const char *name = NULL;
    VF_TRY(vf_header_choose(header, "ElementType", true, types, &type));
    VF_TRY(vf_header_choose(header, "ElementNumberOfChannels", false, only_one, &ignored));
    VF_TRY(vf_header_choose(header, "BinaryData", false, truths, &is_binary));
    VF_TRY(vf_header_choose(header, "ElementByteOrderMSB", false, truths, &big_endian));
    VF_TRY(vf_header_choose(header, "BinaryDataByteOrderMSB", false, truths, &big_endian));
    VF_TRY(vf_header_choose(header, "CompressedData", false, truths, &deflated));
    VF_TRY(vf_header_integers(header, "HeaderSize", false, 1, &skipped));
    VF_TRY(vf_header_find(header, "ElementDataFile", &name));
    if (!name)
        return VF_FAIL(header->context, VF_BAD_INPUT, "%s names no ElementDataFile", header->path);
    image->type = (vf_voxel_type)type;
    const bool is_local = strcasecmp(name, "LOCAL") == 0;
    const vf_array_data data = {.start = skipped > 0 ? (uint64_t)skipped
                                         : is_local  ? header->at
                                                     : 0,
                                .at_end = skipped < 0,
                                .decode = deflated ? vf_source_inflate : NULL,
                                .is_text = !is_binary,
                                .layout = {.big_endian = big_endian}};
    return is_local ? vf_array_open(header->context, image, header->input->source, data)
                    : vf_data_files_open(header, name, data, image);
}

vf_status vf_metaimage_open(vf_context *context, const vf_input *input, vf_image *image)
{
    vf_header header;
    vf_axes axes;
    vf_status status = vf_header_open(context, input, &header);
    if (status == VF_OK)
        status = read_fields(&header);
    if (status == VF_OK)
        status = vf_header_axes(&header, "NDims", "DimSize", &axes);
    if (status == VF_OK)
        status = vf_header_place_axes(&header, &axes, image);
    if (status == VF_OK)
        status = read_spacing(&header, &axes, image);
    if (status == VF_OK)
        status = open_data(&header, image);
    vf_header_free(&header);
    return status;
}
