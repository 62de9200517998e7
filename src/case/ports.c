/* Reads a case's named ports. */
#include "base/arena.h"
#include "case/keys.h"

#include <math.h>
#include <string.h>

static bool is_taken(const vf_case *c, const char *name)
{
    for (size_t i = 0; i < c->body_count; i++)
        if (strcmp(c->bodies[i].name, name) == 0)
            return true;
    return vf_case_names_face(name);
}

static vf_status check_corners(vf_reader *reader, const vf_node *node, vf_case_port *port)
{
    const vf_node *from = vf_node_find(node, "from"), *to = vf_node_find(node, "to");
    if (!from != !to)
        return VF_REJECT(reader->tree, node, "%s needs both 'from' and 'to', or neither",
                         vf_node_path(node).text);
    for (int axis = 0; axis < 3; axis++)
        if (!to || axis == port->axis || axis >= to->count) {
            port->low[axis] = -INFINITY;
            port->high[axis] = INFINITY;
        } else if (port->high[axis] <= port->low[axis]) {
            return VF_REJECT(reader->tree, to,
                             "%s is not above 'from' along %c; give the lowest corner as 'from'",
                             vf_node_path(to).text, 'x' + axis);
        }
    return VF_OK;
}

static vf_status read_port(vf_reader *reader, vf_node *node, vf_case_port *port)
{
    const vf_case *c = reader->problem;
    const bool is_flat = c->domain.is_flat, is_patch = vf_node_find(node, "face");
    const vf_key keys[] = {
        {"plane", vf_read_choice, &port->axis, .words = is_flat ? "x|y" : "x|y|z"},
        {"face", vf_read_choice, &port->face,
         .words = is_flat ? "x-|x+|y-|y+" : "x-|x+|y-|y+|z-|z+"},
        {"at", vf_read_number, &port->position, VF_LENGTH,
         .needed = vf_node_find(node, "plane") ? "0.1 m" : NULL,
         .barred = is_patch ? "a patch of a face" : NULL},
        {"from", vf_read_vector, port->low, .kind = VF_LENGTH},
        {"to", vf_read_vector, port->high, .kind = VF_LENGTH},
        {0}};
    port->face = -1;
    port->line = node->line;
    VF_TRY(vf_name_keep(reader, node, node->key, &port->name));
    if (is_taken(c, port->name))
        return VF_REJECT(reader->tree, node,
                         "a port has the name of a body or a face, '%s'; rename it", port->name);
    VF_TRY(vf_keys_read(reader, node, keys));
    VF_TRY(vf_keys_either(reader, node, "plane", "face", true));
    if (is_patch && !vf_case_face_is_open(vf_case_face_at(c, port->face)))
        return VF_REJECT(reader->tree, node,
                         "%s lies on %s, which is no inlet and no pressure face; use a plane",
                         vf_node_path(node).text, vf_case_face_name(port->face));
    port->axis = is_patch ? port->face / 2 : port->axis;
    return check_corners(reader, node, port);
}

vf_status vf_read_ports(vf_reader *reader, vf_node *node, const vf_key *key)
{
    vf_case *c = key->to;
    VF_TRY(vf_node_expect(reader, node, VF_NODE_MAP,
                          "each a name, as in {middle: {plane: x, at: 1}}"));
    vf_case_port *ports =
        vf_arena_add(reader->tree->context, c, (size_t)node->count * sizeof *ports);
    if (!(c->ports = ports))
        return VF_NO_MEMORY;
    for (vf_node *child = node->first; child; child = child->next) {
        if (child->kind == VF_NODE_NULL)
            continue;
        if (c->port_count == VF_CASE_MAX_ITEMS)
            return VF_REJECT(reader->tree, child, "there are more than %d ports; remove some",
                             VF_CASE_MAX_ITEMS);
        VF_TRY(read_port(reader, child, &ports[c->port_count++]));
    }
    return VF_OK;
}
