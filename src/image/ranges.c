/* Ranges of stored values. */
#include "image/ranges.h"

#include "base/units.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

vf_value_range vf_range_overlap(vf_voxel_type type, vf_value_range a, vf_value_range b)
{
    const vf_value_range both = {fmax(a.low, b.low), fmin(a.high, b.high)};
    if (type == VF_FLOAT32 || type == VF_FLOAT64)
        return vf_range_as_stored(type, both);
    return (vf_value_range){ceil(both.low), floor(both.high)};
}

vf_text vf_text_range(vf_value_range range)
{
    vf_text text = {""};
    vf_text_append(text.text, sizeof text.text, "%.9g", range.low);
    if (range.high != range.low)
        vf_text_append(text.text, sizeof text.text, ":%.9g", range.high);
    return text;
}

vf_status vf_ranges_check_order(vf_context *context, const char *option,
                                const vf_value_range *ranges, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (vf_range_is_open(ranges[i]))
            return VF_FAIL(context, VF_BAD_INPUT, "%s takes stored values, not dark or bright",
                           option);
        if (!(ranges[i].low <= ranges[i].high))
            return VF_FAIL(context, VF_BAD_INPUT, "%s %g:%g is empty; put the lower value first",
                           option, ranges[i].low, ranges[i].high);
    }
    return VF_OK;
}

static bool take_value(char **text, double *value)
{
    const char *start = *text;
    *value = strtod_l(start, text, vf_plain_locale());
    const bool found = *text != start;
    *text += strspn(*text, " ");
    return found;
}

bool vf_ranges_parse(const char *text, vf_value_range *ranges, size_t *count)
{
    char plain[VF_MAX_RANGES_TEXT], *rest = plain;
    if (!vf_signs_simplify(text, plain, sizeof plain))
        return false;
    do {
        vf_value_range range;
        if (*count == VF_MAX_PARSED_RANGES || !take_value(&rest, &range.low))
            return false;
        range.high = range.low;
        if (*rest == ':' && (rest++, !take_value(&rest, &range.high)))
            return false;
        if (!(range.low <= range.high))
            return false;
        ranges[(*count)++] = range;
    } while (*rest++ == ',');
    return rest[-1] == '\0';
}
