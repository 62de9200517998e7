/* What ImageJ, tifffile and OME write into the description of a TIFF's first page. */
#include "image/tiff_description.h"

#include "base/text.h"
#include "base/units.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The resolution tags are read as floats. */
enum { RESOLUTION_DIGITS = 6 };

static const char *after(const char *text, const char *key)
{
    const char *found = strstr(text, key);
    return found ? found + strlen(key) : NULL;
}

static bool is_imagej(const char *text)
{
    return strncmp(text, "ImageJ=", strlen("ImageJ=")) == 0;
}

static bool is_ome(const char *text)
{
    return strstr(text, "<OME") != NULL;
}

static int64_t count_of(const char *text, const char *imagej_key, const char *ome_key)
{
    const char *value = is_imagej(text) ? after(text, imagej_key)
                        : is_ome(text)  ? after(text, ome_key)
                                        : NULL;
    return value ? strtoll(value, NULL, 10) : 1;
}

/* tifffile writes {"shape": [z, y, x]}: the pages that the array fills. */
static int64_t tifffile_count(const char *text, const vf_image *image)
{
    static const char start[] = "{\"shape\": [";
    if (strncmp(text, start, strlen(start)) != 0)
        return 1;
    double voxels = 1;
    char *rest = (char *)text + strlen(start) - 1;
    do
        voxels *= (double)strtoll(rest + 1, &rest, 10);
    while (*rest == ',');
    return (int64_t)fmax(
        1, fmin(voxels / (double)image->size[0] / (double)image->size[1], VF_MAX_VOXELS));
}

vf_status vf_description_slices(vf_context *context, const char *text, const vf_image *image,
                                int64_t *slices)
{
    const int64_t channels = count_of(text, "\nchannels=", " SizeC=\"");
    const int64_t frames = count_of(text, "\nframes=", " SizeT=\"");
    if ((channels > 1) + (frames > 1) + (count_of(text, "\nslices=", " SizeZ=\"") > 1) > 1)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "%s is a hyperstack (channels: %" PRId64 ", frames: %" PRId64
                       "); save one volume of it",
                       image->name, channels, frames);
    *slices = is_imagej(text) ? count_of(text, "\nimages=", "") : tifffile_count(text, image);
    return VF_OK;
}

static void read_imagej_spacing(const char *text, const double resolution[2], vf_image *image)
{
    static const char *const unit_keys[] = {"\nunit=", "\nyunit=", "\nzunit="};
    double lengths[3] = {0, 0, 1}, per_metre[3];
    for (int axis = 0; axis < 3; axis++) {
        const char *unit =
            after(text, unit_keys[axis]) ? after(text, unit_keys[axis]) : after(text, unit_keys[0]);
        per_metre[axis] = unit ? vf_units_per_metre(unit, strcspn(unit, "\r\n")) : 0;
        if (per_metre[axis] == 0) /* pixels, or a printer's inches */
            return;
    }
    for (int axis = 0; axis < 2; axis++)
        lengths[axis] =
            resolution[axis] > 0 ? vf_decimal_round(1 / resolution[axis], RESOLUTION_DIGITS) : 1;
    const char *spacing = after(text, "\nspacing=");
    char *end = "";
    if (spacing)
        lengths[2] = strtod_l(spacing, &end, vf_plain_locale());
    if (*end && !strchr("\r\n", *end)) {
        char value[40] = "";
        vf_text_append(value, sizeof value, "%.*s",
                       (int)VF_MIN(strcspn(spacing, "\r\n"), sizeof value), spacing);
        vf_image_reject_spacing(image, "ImageJ's spacing", value);
    } else {
        vf_image_set_spacing(image, "ImageJ's calibration", 3, lengths, per_metre);
    }
}

static void read_ome_spacing(const char *text, vf_image *image)
{
    double lengths[3], per_metre[3];
    int axes = 0;
    for (; axes < 3; axes++) {
        char keys[2][32] = {"", ""};
        vf_text_append(keys[0], sizeof keys[0], " PhysicalSize%c=\"", 'X' + axes);
        vf_text_append(keys[1], sizeof keys[1], " PhysicalSize%cUnit=\"", 'X' + axes);
        const char *value = after(text, keys[0]), *unit = after(text, keys[1]);
        if (!value)
            break;
        char *end = NULL;
        lengths[axes] = strtod_l(value, &end, vf_plain_locale());
        unit = !unit || strncmp(unit, "&#181;m", strlen("&#181;m")) == 0 ? "um"
                                                                         : unit; /* the default */
        per_metre[axes] = vf_units_per_metre(unit, strcspn(unit, "\""));
        if (*end != '"' || per_metre[axes] == 0)
            return;
    }
    if (axes >= 2)
        vf_image_set_spacing(image, "OME's PhysicalSize", axes, lengths, per_metre);
}

void vf_description_spacing(const char *text, const double resolution[2], vf_image *image)
{
    if (is_imagej(text))
        read_imagej_spacing(text, resolution, image);
    else if (is_ome(text))
        read_ome_spacing(text, image);
}
