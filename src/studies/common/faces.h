/* The faces of a sample that something is driven through, one axis at a time. */
#ifndef VF_STUDIES_COMMON_FACES_H
#define VF_STUDIES_COMMON_FACES_H

#include "domain/box.h"
#include "studies/common/sample.h"

typedef struct {
    vf_ends ends;
    vf_sides sides;
    unsigned axes; /* These are VF_AXIS_ bits. */
} vf_faces;

/* Returns the bits of the axes that are longer than one cell. */
unsigned vf_sample_long_axes(const vf_sample *sample);
/* Fills in `axes` if it is 0, and refuses those that the sample cannot be solved along. */
vf_status vf_faces_choose_axes(vf_context *context, const vf_sample *sample, unsigned *axes);

/* Returns the faces for one axis. An axis of one cell is periodic. */
vf_box vf_faces_box(vf_faces faces, const vf_sample *sample, int axis);

/* Every rank calls the rest. They warn of what will mislead. */

/* Looks for a round plug, open layers and repeated slices. */
vf_status vf_faces_inspect(vf_context *context, vf_faces faces, const vf_sample *sample,
                           const vf_sample_masks *masks, vf_warnings *warnings);
/* Looks at the two end faces of an axis. */
vf_status vf_faces_check_ends(vf_context *context, vf_faces faces, const vf_sample_masks *masks,
                              int axis, vf_warnings *warnings);
vf_status vf_faces_check_sides(vf_context *context, vf_faces faces, const vf_sample_masks *masks,
                               vf_warnings *warnings);

#endif
