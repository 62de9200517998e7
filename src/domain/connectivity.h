/* Finds the pores that can carry flow along an axis. */
#ifndef VF_DOMAIN_CONNECTIVITY_H
#define VF_DOMAIN_CONNECTIVITY_H

#include "domain/box.h"

typedef enum { VF_CONTACT_FACES, VF_CONTACT_FACES_AND_EDGES } vf_contact;

/* Every rank must call these functions. */

/* Makes `flowing` from the clusters of `pores` that join the two ends of `axis` or, if it is
 * periodic, that wind around it. The caller frees `flowing`, even after a failure. */
vf_status vf_connectivity_select(vf_context *context, const vf_part *pores, const vf_box *box,
                                 int axis, vf_contact contact, vf_part *flowing);

/* Tells whether the pores that vf_connectivity_select() gave, by faces, are all one cluster. */
vf_status vf_connectivity_is_one_cluster(vf_context *context, const vf_part *flowing,
                                         const vf_box *box, int axis, bool *is_one);

/* Selects by faces and edges for each of `axes`, which has a bit for each, at little more
 * than the cost of one. Each axis has its own box. `by_faces` tells along which of them a path is
 * left if edges do not count. The caller frees all three parts, even after a failure. */
vf_status vf_connectivity_select_axes(vf_context *context, const vf_part *pores,
                                      const vf_box boxes[3], unsigned axes, vf_part flowing[3],
                                      bool by_faces[3]);

/* Finds whether the two end faces of `axis` differ much more than neighbouring slices do. */
vf_status vf_connectivity_compare_ends(vf_context *context, const vf_part *pores, int axis,
                                       bool *differ);

#endif
