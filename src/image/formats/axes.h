/* The axes that a header lists, and which of them are x, y and z. */
#ifndef VF_IMAGE_FORMATS_AXES_H
#define VF_IMAGE_FORMATS_AXES_H

#include "base/text.h"
#include "image/image.h"

#define VF_MAX_AXES 8

typedef struct {
    int count;
    int64_t sides[VF_MAX_AXES];  /* The fastest axis comes first. */
    bool not_space[VF_MAX_AXES]; /* Set where the header says that an axis is not spatial. */
    /* vf_axes_place() lists the two or three spatial axes here. */
    int space[VF_MAX_AXES], space_count;
} vf_axes;

/* Takes an array's shape, which has the slowest axis first. With too many axes, it gives none. */
vf_axes vf_axes_of_shape(const int64_t *shape, int count);
/* Counts the axes that are longer than 1. */
int vf_axes_count_long(const vf_axes *axes);
/* Gives the sides as in 400x400x300. */
vf_text vf_axes_text(const vf_axes *axes);

/* Sets the image's size. Axes of length 1 are dropped if they are not spatial, and then from the
 * slowest on until three are left. Returns false unless that leaves a single volume or picture. */
bool vf_axes_place(vf_axes *axes, vf_image *image);

/* Sets the voxel size from a length and a unit for each of the header's axes. */
void vf_axes_set_spacing(const vf_axes *axes, const char *key, const double *lengths,
                         const double *per_metre, vf_image *image);

#endif
