/* The voxel size that a file's header gives. */
#include "base/text.h"
#include "base/units.h"
#include "image/image.h"

#include <math.h>

/* Headers round their spacings, and TIFF stores them as fractions. */
#define EQUAL_WITHIN 1e-3
/* MetaImage has no units, and ITK writes none to NRRD. Their readers take millimetres. */
#define ASSUMED_PER_METRE 1e3

void vf_image_reject_spacing(vf_image *image, const char *key, const char *text)
{
    image->voxel = (vf_voxel_size){0};
    vf_text_append(
        image->voxel.problem, sizeof image->voxel.problem,
        "%s is '%.80s', which is not a length for each axis with a decimal point and a known unit",
        key, text);
}

void vf_image_set_spacing(vf_image *image, const char *key, int axes, const double *lengths,
                          const double *per_metre)
{
    vf_voxel_size *voxel = &image->voxel;
    double low = INFINITY, high = 0, metres = 0;
    bool is_default = true, has_unit = true;
    char listed[120] = "";
    for (int axis = 0; axis < axes; axis++) {
        if (axis > 0 && image->size[axis] == 1)
            continue;
        metres = fabs(lengths[axis]) / (per_metre[axis] > 0 ? per_metre[axis] : ASSUMED_PER_METRE);
        low = isnan(metres) ? 0 : fmin(low, metres);
        high = fmax(high, metres);
        is_default &= fabs(lengths[axis]) == 1 && per_metre[axis] == 0;
        has_unit &= per_metre[axis] > 0;
        vf_text_append(listed, sizeof listed, "%s%.6g", axis ? " x " : "", lengths[axis]);
    }
    *voxel = (vf_voxel_size){0};
    if (is_default)
        return;
    if (!(low > 1e-50 && high < 1e50)) {
        vf_image_reject_spacing(image, key, listed);
    } else if (high > (1 + EQUAL_WITHIN) * low) {
        vf_text_append(
            voxel->problem, sizeof voxel->problem,
            "by %s its voxels are %s, and the solver needs equal spacings; resample it to cubes",
            key, listed);
    } else {
        voxel->metres = vf_decimal_round(metres, 15);
        voxel->unit_is_assumed = !has_unit;
        vf_text_append(voxel->source, sizeof voxel->source, "%s%s", key,
                       has_unit ? "" : ", taken as mm");
    }
}
