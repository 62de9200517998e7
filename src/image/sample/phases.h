/* A sample of several phases, each a set of stored values with a coefficient of its own. */
#ifndef VF_IMAGE_SAMPLE_PHASES_H
#define VF_IMAGE_SAMPLE_PHASES_H

#include "image/labels.h"
#include "image/sample/masks.h"

enum { VF_MAX_PHASE_RANGES = 512 };

/* A list starts zeroed, and must not be moved. Together, its ranges are the sample's pores. */
typedef struct {
    vf_phase_values phases[VF_MAX_PHASES];
    size_t count;
    vf_value_range ranges[VF_MAX_PHASE_RANGES];
    size_t range_count;
} vf_phase_list;

vf_status vf_phase_list_add(vf_context *context, vf_phase_list *list, vf_phase_values phase);
/* Adds the values of "VALUES=REST", and points `rest` to that. Messages give `example`. */
vf_status vf_phase_list_parse(vf_context *context, vf_phase_list *list, const char *option,
                              const char *text, const char *example, const char **rest);
/* Takes back the phase that was added last. */
void vf_phase_list_drop(vf_phase_list *list);

/* Every rank calls the rest. */

/* Gives this rank's slab of the sample's box, with the label i + 1 for phase i. Only the labels of
 * the sample's pores mean anything. The caller frees the volume, after a failure too. */
vf_status vf_sample_read_labels(vf_context *context, const vf_sample *sample,
                                const vf_phase_list *list, vf_volume *labels);
/* Gives each phase's share of the sample. The masks must be in slabs, as they were read. */
vf_status vf_sample_share_phases(vf_context *context, const vf_sample_masks *masks,
                                 const vf_volume *labels, double shares[VF_MAX_PHASES]);
/* Gives masks whose pores are those of the phases with a coefficient of at least `least`. The masks
 * must be in slabs, and must outlive these. The caller frees their `pores` alone, after a failure
 * too. */
vf_status vf_sample_select_phases(vf_context *context, const vf_sample_masks *masks,
                                  const vf_volume *labels, const double *coefficients, size_t count,
                                  double least, vf_sample_masks *selected);

#endif
