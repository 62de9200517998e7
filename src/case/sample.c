/* Reads the keys that make a sample of a case's image. */
#include "base/arena.h"
#include "case/keys.h"
#include "image/ranges.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define RANGES "up to 256 stored values or rising ranges, as in 0 or [1, 2] or \"0:89\""

static vf_status read_ranges(vf_reader *reader, vf_node *node, const char *wanted,
                             const vf_value_range **kept, size_t *count)
{
    vf_value_range ranges[VF_MAX_PARSED_RANGES];
    const bool is_list = node->kind == VF_NODE_LIST && node->first;
    for (const vf_node *item = is_list ? node->first : node; item;
         item = is_list ? item->next : NULL) {
        VF_TRY(vf_node_expect(reader, item, VF_NODE_TEXT, wanted));
        if (!vf_ranges_parse(item->text, ranges, count))
            return VF_REJECT(reader->tree, item, "%s is '%.60s'; give %s", vf_node_path(item).text,
                             item->text, wanted);
    }
    *kept = vf_arena_copy(reader->tree->context, reader->problem, ranges, *count * sizeof *ranges);
    return *kept ? VF_OK : VF_NO_MEMORY;
}

vf_status vf_read_pore(vf_reader *reader, vf_node *node, const vf_key *key)
{
    static const vf_value_range dark = {-INFINITY, NAN}, bright = {NAN, INFINITY};
    vf_sample_options *sample = key->to;
    const bool is_dark = node->kind == VF_NODE_TEXT && strcasecmp(node->text, "dark") == 0;
    if (!is_dark && !(node->kind == VF_NODE_TEXT && strcasecmp(node->text, "bright") == 0))
        return read_ranges(reader, node, RANGES ", or else dark or bright", &sample->pore,
                           &sample->pore_count);
    sample->pore = is_dark ? &dark : &bright;
    sample->pore_count = 1;
    return VF_OK;
}

vf_status vf_read_outside(vf_reader *reader, vf_node *node, const vf_key *key)
{
    vf_sample_options *sample = key->to;
    return read_ranges(reader, node, RANGES, &sample->outside, &sample->outside_count);
}

vf_status vf_read_crop(vf_reader *reader, vf_node *node, const vf_key *key)
{
    const vf_value_range *ranges = NULL;
    size_t count = 0;
    vf_crop *crop = key->to;
    bool is_valid = read_ranges(reader, node, RANGES, &ranges, &count) == VF_OK && count == 3;
    for (int axis = 0; axis < 3 && is_valid; axis++) {
        const double low = ranges[axis].low, high = ranges[axis].high;
        is_valid =
            low >= 0 && low < high && high < INT32_MAX && low + high == floor(low) + floor(high);
        crop->begin[axis] = is_valid ? (int64_t)low : 0;
        crop->end[axis] = is_valid ? (int64_t)high : 0;
    }
    return is_valid ? VF_OK
                    : VF_REJECT(reader->tree, node,
                                "%s needs three ranges of voxels, as in \"0:200,0:200,50:250\"",
                                vf_node_path(node).text);
}

vf_status vf_read_cylinder(vf_reader *reader, vf_node *node, const vf_key *key)
{
    vf_context *context = reader->tree->context;
    VF_TRY(vf_node_expect(reader, node, VF_NODE_TEXT, "an axis, or as in \"z:200,200,180\""));
    return vf_cylinder_parse(context, node->text, key->to) == VF_OK
               ? VF_OK
               : VF_REJECT(reader->tree, node, "%s %s", vf_node_path(node).text, context->message);
}

vf_status vf_read_voxel_sides(vf_reader *reader, vf_node *node, const vf_key *key)
{
    const bool is_list = node->kind == VF_NODE_LIST;
    if (is_list && node->count != 3)
        return VF_REJECT(reader->tree, node, "%s needs one length or three, as in [1um, 1um, 2um]",
                         vf_node_path(node).text);
    vf_node *item = is_list ? node->first : node;
    for (double *side = key->to; side < (double *)key->to + 3; side++) {
        VF_TRY(vf_read_number(reader, item,
                              &(vf_key){.to = side, .kind = VF_LENGTH, .sign = VF_POSITIVE}));
        item = is_list ? item->next : item;
    }
    return VF_OK;
}
