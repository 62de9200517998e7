/* Reads what a case says of heat: its own section, and the keys of faces and bodies. */
#include "case/keys.h"

const char *vf_unless_heated(const vf_reader *reader)
{
    return reader->problem->heat.is_on
               ? NULL
               : "a case without `heat`; add it, as in heat: {conductivity: 0.6, capacity: 4182}";
}

vf_status vf_read_heat(vf_reader *reader, vf_node *node, const vf_key *key)
{
    vf_case *c = key->to;
    const vf_key keys[] = {{"conductivity", vf_read_number, &c->heat.conductivity, VF_CONDUCTIVITY,
                            VF_POSITIVE, .needed = "0.6 W/m/K"},
                           {"capacity", vf_read_number, &c->heat.capacity, VF_SPECIFIC_HEAT,
                            VF_POSITIVE, .needed = "4182 J/kg/K"},
                           {"initial", vf_read_number, &c->heat.initial, .kind = VF_TEMPERATURE},
                           {"expansion", vf_read_number, &c->heat.expansion, .kind = VF_EXPANSION},
                           {"gravity", vf_read_vector, c->heat.gravity, .kind = VF_ACCELERATION},
                           {0}};
    c->heat.is_on = true;
    VF_TRY(vf_keys_read(reader, node, keys));
    const vf_node *expansion = vf_node_find(node, "expansion"),
                  *gravity = vf_node_find(node, "gravity");
    if (!expansion != !gravity)
        return VF_REJECT(reader->tree, node, "heat lacks '%s'; buoyancy needs it as well as '%s'",
                         gravity ? "expansion" : "gravity", gravity ? "gravity" : "expansion");
    c->heat.capacity *= c->fluid.density;
    return VF_OK;
}

vf_status vf_read_heating(vf_reader *reader, vf_node *node, const vf_key *key)
{
    vf_case_heating *heating = key->to;
    VF_TRY(vf_keys_either(reader, node->parent, "temperature", "heat_flux", false));
    VF_TRY(vf_keys_either(reader, node->parent, key->name, "conductivity", false));
    heating->kind = key->kind == VF_TEMPERATURE ? VF_HEATING_TEMPERATURE : VF_HEATING_FLUX;
    return vf_read_formula(
        reader, node,
        &(vf_key){.to = &heating->value, .kind = key->kind, .varies = VF_IN_SPACE | VF_IN_TIME});
}

vf_status vf_conductor_check(vf_reader *reader, const vf_node *node, vf_case_body *body,
                             double density)
{
    static const char *const dependents[] = {"capacity", "density", "power"};
    for (size_t i = 0; i < VF_COUNT(dependents) && body->conductivity == 0; i++)
        if (vf_node_find(node, dependents[i]))
            return VF_REJECT(reader->tree, vf_node_find(node, dependents[i]),
                             "%s has '%s' but no 'conductivity'; add that, as in 200 W/m/K",
                             vf_node_path(node).text, dependents[i]);
    if ((body->capacity == 0) != (density == 0))
        return VF_REJECT(reader->tree, node,
                         "%s lacks '%s'; the heat that it stores needs both 'capacity' and "
                         "'density', and a steady result needs neither",
                         vf_node_path(node).text, density ? "capacity" : "density");
    body->capacity *= density;
    return VF_OK;
}
