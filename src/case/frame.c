/* Reads a case's rotating frame. */
#include "case/keys.h"

#include <string.h>

/* A name is that of a body or else of a face, where an axis stands for both of its ends. */
static vf_status read_turner(vf_reader *reader, vf_node *node)
{
    vf_case *c = reader->problem;
    bool is_known = false;
    VF_TRY(vf_node_expect(reader, node, VF_NODE_TEXT, "the name of a body or a face"));
    for (size_t i = 0; i < c->body_count; i++)
        if (strcmp(c->bodies[i].name, node->text) == 0) {
            c->bodies[i].turns = true;
            return VF_OK;
        }
    for (int face = 0; face < 6 && *node->text; face++)
        if (strncmp(vf_case_face_name(face), node->text, strlen(node->text)) == 0)
            is_known = c->faces[face / 2][face % 2].turns = true;
    return is_known
               ? VF_OK
               : VF_REJECT(reader->tree, node,
                           "frame.turning names '%.60s', which is no body and no face", node->text);
}

static vf_status read_turning(vf_reader *reader, vf_node *node, const vf_key *key)
{
    (void)key;
    if (node->kind != VF_NODE_LIST)
        return read_turner(reader, node);
    for (vf_node *item = node->first; item; item = item->next)
        VF_TRY(read_turner(reader, item));
    return VF_OK;
}

vf_status vf_read_frame(vf_reader *reader, vf_node *node, const vf_key *key)
{
    vf_case *c = key->to;
    const bool is_flat = c->domain.is_flat;
    const vf_key keys[] = {{"spin", vf_read_number, &c->frame.spin, VF_SPIN, .needed = "60 rpm"},
                           {"axis", vf_read_choice, &c->frame.axis, .words = "x|y|z"},
                           {"centre", vf_read_vector, c->frame.centre, .kind = VF_LENGTH},
                           {"center", vf_read_vector, c->frame.centre, .kind = VF_LENGTH},
                           {"turning", read_turning, .needed = "[stirrer]"},
                           {0}};
    c->frame.axis = 2;
    c->frame.line = node->line;
    VF_TRY(vf_keys_read(reader, node, keys));
    if (is_flat && c->frame.axis != 2)
        return VF_REJECT(reader->tree, vf_node_find(node, "axis"),
                         "in a flat case the frame's axis must be z");
    for (int axis = 0; axis < 3; axis++) {
        const vf_formula *pull = &c->fluid.acceleration[axis];
        if (axis != c->frame.axis &&
            (c->heat.gravity[axis] != 0 || pull->varies || pull->constant != 0))
            return VF_REJECT(reader->tree, node,
                             "%s would turn with the frame; it must lie along %c",
                             c->heat.gravity[axis] != 0 ? "heat.gravity" : "fluid.acceleration",
                             'x' + c->frame.axis);
    }
    return vf_keys_either(reader, node, "centre", "center", true);
}
