/* Ranges of stored values, by which users name the phases of an image. */
#ifndef VF_IMAGE_RANGES_H
#define VF_IMAGE_RANGES_H

#include "base/text.h"

/* Rounds a range as the image's values were rounded, so that 0.1 finds the float nearest to it. */
static inline vf_value_range vf_range_as_stored(vf_voxel_type type, vf_value_range range)
{
    /* Without `volatile`, GCC 12's vectoriser drops the rounding. */
    const volatile float low = (float)range.low, high = (float)range.high;
    return type == VF_FLOAT32 ? (vf_value_range){low, high} : range;
}

/* Tells whether a range is VF_PORE_DARK or VF_PORE_BRIGHT. */
static inline bool vf_range_is_open(vf_value_range range)
{
    return (range.low == -INFINITY && isnan(range.high)) ||
           (isnan(range.low) && range.high == INFINITY);
}

/* Returns the values of this type that are in both ranges. If there are none, `low` is above
 * `high`. */
vf_value_range vf_range_overlap(vf_voxel_type type, vf_value_range a, vf_value_range b);

/* Writes a range as users do: 255, or 0:99. */
vf_text vf_text_range(vf_value_range range);

/* Refuses a range whose ends are in the wrong order. `option` names the ranges in the message. */
vf_status vf_ranges_check_order(vf_context *context, const char *option,
                                const vf_value_range *ranges, size_t count);

enum { VF_MAX_PARSED_RANGES = 256, VF_MAX_RANGES_TEXT = 4096 };

/* Appends the values and rising ranges of a text such as "1,4:7" to `count` others. Returns false
 * if it is no such text, or has too many. */
bool vf_ranges_parse(const char *text, vf_value_range *ranges, size_t *count);

#endif
