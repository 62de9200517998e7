/* The axes that a header lists, and which of them are x, y and z. */
#include "image/formats/axes.h"

vf_axes vf_axes_of_shape(const int64_t *shape, int count)
{
    vf_axes axes = {.count = count <= VF_MAX_AXES ? count : 0};
    for (int i = 0; i < axes.count; i++)
        axes.sides[i] = shape[count - 1 - i];
    /* It is the single channel of [z, y, x, c]. */
    axes.not_space[0] = count > 3 && axes.sides[0] == 1;
    return axes;
}

int vf_axes_count_long(const vf_axes *axes)
{
    int count = 0;
    for (int i = 0; i < axes->count; i++)
        count += axes->sides[i] > 1;
    return count;
}

vf_text vf_axes_text(const vf_axes *axes)
{
    vf_text out = {""};
    for (int i = 0; i < axes->count; i++)
        vf_text_append(out.text, sizeof out.text, "%s%lld", i ? "x" : "",
                       (long long)axes->sides[i]);
    return axes->count ? out : (vf_text){"one value"};
}

bool vf_axes_place(vf_axes *axes, vf_image *image)
{
    int left = 0;
    for (int i = 0; i < axes->count; i++) {
        if (axes->not_space[i] && axes->sides[i] != 1)
            return false;
        left += !axes->not_space[i];
    }
    for (int i = axes->count - 1; i >= 0 && left > 3; i--)
        if (!axes->not_space[i] && axes->sides[i] == 1) {
            axes->not_space[i] = true;
            left--;
        }
    if (left < 2 || left > 3)
        return false;
    image->size[2] = 1;
    axes->space_count = 0;
    for (int i = 0; i < axes->count; i++)
        if (!axes->not_space[i]) {
            image->size[axes->space_count] = axes->sides[i];
            axes->space[axes->space_count++] = i;
        }
    return true;
}

void vf_axes_set_spacing(const vf_axes *axes, const char *key, const double *lengths,
                         const double *per_metre, vf_image *image)
{
    vf_spacing spacing = {.key = key, .axes = axes->space_count};
    for (int axis = 0; axis < spacing.axes; axis++) {
        spacing.lengths[axis] = lengths[axes->space[axis]];
        spacing.per_metre[axis] = per_metre[axes->space[axis]];
    }
    vf_image_set_spacing(image, spacing);
}
