/* Reads a case's list of bodies. */
#include "base/arena.h"
#include "base/file.h"
#include "base/text.h"
#include "case/keys.h"
#include "image/image.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NO_OR_YES "false,no,off|true,yes,on"

static const char *const kinds[] = {"sphere", "cylinder", "box", "mesh", "image"};

static const char *a_point(const vf_reader *reader)
{
    return reader->problem->domain.is_flat ? "[0.2 m, 0.1 m]" : "[0.2 m, 0.1 m, 0.1 m]";
}

static vf_status read_rotation(vf_reader *reader, vf_node *node, const vf_key *key)
{
    double *angles = key->to;
    if (!reader->problem->domain.is_flat)
        return vf_read_vector(reader, node, &(vf_key){.to = angles, .kind = VF_ANGLE});
    VF_TRY(vf_node_expect(reader, node, VF_NODE_TEXT, "one angle about z, since the case is flat"));
    return vf_read_number(reader, node, &(vf_key){.to = angles + 2, .kind = VF_ANGLE});
}

/* The tree gets the absolute path, so that the case's text works from any folder. */
static vf_status read_path(vf_reader *reader, vf_node *node, const vf_key *key)
{
    vf_context *context = reader->tree->context;
    const char *name = NULL;
    VF_TRY(vf_read_text(reader, node, &(vf_key){.to = &name}));
    char joined[PATH_MAX + 1] = "", here[PATH_MAX] = "";
    vf_text_append(joined, sizeof joined, "%s%s",
                   *name == '/' || node->setting ? "" : reader->folder, name);
    if (*joined != '/' && !getcwd(here, sizeof here))
        return VF_REJECT(reader->tree, node, "cannot find the current folder: %s", strerror(errno));
    if (strlen(here) + 1 + strlen(joined) >= PATH_MAX)
        return VF_REJECT(reader->tree, node, "the path of '%.60s' is too long; move the file",
                         name);
    const char *path = *(const char **)key->to = vf_arena_text(context, reader->problem, joined);
    node->text =
        *here ? vf_arena_text(context, reader->tree->arena, vf_path_of(here, "%s", joined).text)
              : path;
    return path && node->text ? VF_OK : VF_NO_MEMORY;
}

static vf_status read_round(vf_reader *reader, vf_node *node, const vf_key *key)
{
    vf_case_body *body = key->to;
    const bool is_flat = reader->problem->domain.is_flat, is_sphere = body->kind == VF_BODY_SPHERE;
    if (is_flat && is_sphere)
        return VF_REJECT(reader->tree, node,
                         "a flat case cannot hold a sphere; use cylinder for a circle");
    double radius = 0;
    const vf_key keys[] = {
        {"centre", vf_read_vector, body->centre, .kind = VF_LENGTH},
        {"center", vf_read_vector, body->centre, .kind = VF_LENGTH},
        {"diameter", vf_read_number, &body->diameter, VF_LENGTH, .sign = VF_POSITIVE},
        {"radius", vf_read_number, &radius, VF_LENGTH, .sign = VF_POSITIVE},
        {"axis", vf_read_choice, &body->axis, .words = "x|y|z",
         .barred = is_sphere ? "a sphere" : NULL},
        {0}};
    VF_TRY(vf_keys_read(reader, node, keys));
    VF_TRY(vf_keys_either(reader, node, "centre", "center", true));
    VF_TRY(vf_keys_either(reader, node, "diameter", "radius", true));
    body->diameter += 2 * radius;
    if (is_flat && body->axis != 2)
        return VF_REJECT(reader->tree, vf_node_find(node, "axis"),
                         "in a flat case a cylinder's axis must be z; use a box for a strip");
    return VF_OK;
}

static vf_status read_box(vf_reader *reader, vf_node *node, const vf_key *key)
{
    vf_case_body *body = key->to;
    const vf_key keys[] = {
        {"from", vf_read_vector, body->low, VF_LENGTH, .needed = a_point(reader)},
        {"to", vf_read_vector, body->high, VF_LENGTH, .needed = a_point(reader)},
        {"rotate", read_rotation, .to = body->rotation},
        {0}};
    VF_TRY(vf_keys_read(reader, node, keys));
    const vf_node *to = vf_node_find(node, "to");
    int thin = 0;
    for (int axis = 0; axis < to->count; axis++) {
        if (body->high[axis] < body->low[axis])
            return VF_REJECT(reader->tree, to,
                             "%s lies below 'from' along %c; give the lowest corner as 'from'",
                             vf_node_path(to).text, 'x' + axis);
        thin += body->high[axis] == body->low[axis];
    }
    if (thin > 1)
        return VF_REJECT(reader->tree, to,
                         "%s has no thickness along %d axes; a plate may lack it along one",
                         vf_node_path(node).text, thin);
    return VF_OK;
}

static vf_status read_unit(vf_reader *reader, vf_node *node, const vf_key *key)
{
    const double per_metre = vf_units_per_si(VF_LENGTH, node->text);
    if (per_metre != 0) {
        *(double *)key->to = vf_decimal_round(1 / per_metre, 15);
        return VF_OK;
    }
    if (*node->text && !strpbrk(node->text, "0123456789"))
        return VF_REJECT(reader->tree, node, "%s is '%.60s'; use %s, or a length such as 0.25 m",
                         vf_node_path(node).text, node->text, vf_quantity_units(VF_LENGTH));
    return vf_read_number(reader, node, key);
}

static vf_status read_mesh(vf_reader *reader, vf_node *node, const vf_key *key)
{
    vf_case_body *body = key->to;
    const vf_key keys[] = {{"file", read_path, &body->path, .needed = "wing.stl"},
                           {"unit", read_unit, &body->unit, VF_LENGTH, .sign = VF_POSITIVE},
                           {"rotate", read_rotation, .to = body->rotation},
                           {"position", vf_read_vector, body->position, .kind = VF_LENGTH},
                           {0}};
    body->has_unit = vf_node_find(node, "unit");
    body->has_position = vf_node_find(node, "position");
    return node->kind == VF_NODE_TEXT ? read_path(reader, node, keys)
                                      : vf_keys_read(reader, node, keys);
}

static vf_status read_sides(vf_reader *reader, vf_node *node, const vf_key *key)
{
    static const char wanted[] = "the voxels along x, y and z, as in [400, 400, 300]";
    int64_t *side = key->to;
    VF_TRY(vf_node_expect(reader, node, VF_NODE_LIST, wanted));
    if (node->count != 2 && node->count != 3)
        return VF_REJECT(reader->tree, node, "%s is a list of %d; give %s", vf_node_path(node).text,
                         node->count, wanted);
    side[2] = 1;
    for (vf_node *child = node->first; child; child = child->next)
        VF_TRY(vf_read_count(reader, child, &(vf_key){.to = side++}));
    return VF_OK;
}

static vf_status read_type(vf_reader *reader, vf_node *node, const vf_key *key)
{
    vf_voxel_type type = VF_UINT8;
    if (!vf_voxel_type_find(node->text, strlen(node->text), &type))
        return VF_REJECT(reader->tree, node,
                         "%s is '%.60s'; give one of uint8, int8, uint16, int16, uint32, int32, "
                         "uint64, int64, float32, float64",
                         vf_node_path(node).text, node->text);
    return vf_read_text(reader, node, key);
}

static vf_status read_image_keys(vf_reader *reader, vf_node *node, vf_case_body *body,
                                 vf_value_reader *read_position)
{
    vf_sample_options *sample = &body->sample;
    const vf_key keys[] = {{"file", read_path, &body->path, .needed = "rock.tif"},
                           {"pore", vf_read_pore, sample, .needed = "0"},
                           {"voxel", vf_read_voxel_sides, .to = sample->voxel_sides},
                           {"porosity", vf_read_number, &sample->porosity, .sign = VF_POSITIVE},
                           {"denoise", vf_read_switch, &sample->denoise, .words = NO_OR_YES},
                           {"crop", vf_read_crop, .to = &sample->crop},
                           {"cylinder", vf_read_cylinder, .to = &sample->cylinder},
                           {"outside", vf_read_outside, .to = sample},
                           {"trim", vf_read_switch, &sample->trim, .words = NO_OR_YES},
                           {"resample", vf_read_number, &sample->resample, .sign = VF_POSITIVE},
                           {"size", read_sides, .to = body->file.size},
                           {"type", read_type, .to = &body->file.type},
                           {"position", read_position, body->position, .kind = VF_LENGTH},
                           {0}};
    body->has_position = vf_node_find(node, "position");
    VF_TRY(vf_node_expect(reader, node, VF_NODE_MAP,
                          "its file and its pore values, as in {file: rock.tif, pore: 0}"));
    return vf_keys_read(reader, node, keys);
}

static vf_status read_image(vf_reader *reader, vf_node *node, const vf_key *key)
{
    return read_image_keys(reader, node, key->to, vf_read_vector);
}

vf_status vf_scan_is_flat(vf_reader *reader, vf_node *scan, bool *is_flat)
{
    vf_context *context = reader->tree->context;
    vf_case_body body = {.file = VF_OPEN_OPTIONS};
    vf_node *file = vf_node_find(scan, "file");
    const char *as_written = file ? file->text : NULL;
    VF_TRY(read_image_keys(reader, scan, &body, NULL));
    if (file)
        file->text = as_written; /* The path is read again with its body. */
    const vf_status status = reader->finder(context, &body, is_flat);
    return status == VF_BAD_INPUT ? VF_REJECT(reader->tree, scan, "%s", context->message) : status;
}

static vf_status read_name(vf_reader *reader, vf_node *node, const vf_key *key)
{
    VF_TRY(vf_node_expect(reader, node, VF_NODE_TEXT, "a word"));
    return vf_name_keep(reader, node, node->text, key->to);
}

static vf_status read_body(vf_reader *reader, vf_node *node, vf_case_body *body)
{
    *body = (vf_case_body){.line = node->line, .axis = 2, .unit = 1, .file = VF_OPEN_OPTIONS};
    const vf_node *shape = NULL;
    for (size_t kind = 0; kind < VF_COUNT(kinds); kind++) {
        const vf_node *found = vf_node_find(node, kinds[kind]);
        if (found && shape)
            return VF_REJECT(reader->tree, found,
                             "%s has both '%s' and '%s'; start each body with its own '-'",
                             vf_node_path(node).text, shape->key, found->key);
        if (found) {
            shape = found;
            body->kind = (vf_body_kind)kind;
        }
    }
    const char *image = body->kind == VF_BODY_IMAGE ? "an image" : NULL,
               *cold = vf_unless_heated(reader);
    double density = 0;
    const vf_key keys[] = {
        {"sphere", read_round, .to = body},
        {"cylinder", read_round, .to = body},
        {"box", read_box, .to = body},
        {"mesh", read_mesh, .to = body},
        {"image", read_image, .to = body},
        {"name", read_name, .to = &body->name},
        {"inside", vf_read_switch, &body->holds_fluid, .words = "solid|fluid", .barred = image},
        {"walls", vf_read_switch, &body->is_staircase, .words = "interpolated|staircase",
         .barred = image},
        {"forces", vf_read_switch, &body->omits_forces, .words = "true,yes|false,no"},
        {VF_VELOCITY_KEY(body->velocity)},
        {"pivot", vf_read_vector, body->pivot, .kind = VF_LENGTH},
        {"temperature", vf_read_heating, &body->heating, VF_TEMPERATURE, .barred = cold},
        {"heat_flux", vf_read_heating, &body->heating, VF_HEAT_FLUX, .barred = cold},
        {"conductivity", vf_read_number, &body->conductivity, VF_CONDUCTIVITY, VF_POSITIVE,
         .barred = cold},
        {"capacity", vf_read_number, &body->capacity, VF_SPECIFIC_HEAT, VF_POSITIVE,
         .barred = cold},
        {"density", vf_read_number, &density, VF_DENSITY, VF_POSITIVE, .barred = cold},
        {"power", vf_read_number, &body->power,
         reader->problem->domain.is_flat ? VF_FLAT_POWER : VF_HEAT_POWER, .barred = cold},
        {0}};
    VF_TRY(vf_keys_read(reader, node, keys));
    VF_TRY(vf_conductor_check(reader, node, body, density));
    if (!cold && body->name && vf_case_names_face(body->name))
        return VF_REJECT(reader->tree, node, "a body has the name of a face, '%s'; rename it",
                         body->name);
    body->has_pivot = vf_node_find(node, "pivot");
    if (!shape)
        return VF_REJECT(reader->tree, node,
                         "%s has no shape; add sphere, cylinder, box, mesh or image",
                         vf_node_path(node).text);
    return VF_OK;
}

static bool is_taken(const vf_case_body *bodies, int count, const char *name)
{
    for (int i = 0; i < count; i++)
        if (bodies[i].name && strcmp(bodies[i].name, name) == 0)
            return true;
    return false;
}

vf_status vf_read_bodies(vf_reader *reader, vf_node *node, const vf_key *key)
{
    (void)key;
    VF_TRY(vf_node_expect(reader, node, VF_NODE_LIST, "a list, with '- ' before each body"));
    if (node->count > VF_CASE_MAX_ITEMS)
        return VF_REJECT(reader->tree, node,
                         "there are %d bodies, but at most %d may be; join some in a mesh",
                         node->count, VF_CASE_MAX_ITEMS);
    vf_case_body *bodies =
        vf_arena_add(reader->tree->context, reader->problem, (size_t)node->count * sizeof *bodies);
    if (!bodies)
        return VF_NO_MEMORY;
    int count = 0;
    for (vf_node *item = node->first; item; item = item->next, count++) {
        VF_TRY(read_body(reader, item, &bodies[count]));
        if (bodies[count].name && is_taken(bodies, count, bodies[count].name))
            return VF_REJECT(reader->tree, vf_node_find(item, "name"),
                             "two bodies are called '%s'; rename one", bodies[count].name);
    }
    for (vf_case_body *body = bodies; body < bodies + count; body++)
        for (int number = 1; !body->name; number++) {
            char name[24] = "";
            vf_text_append(name, sizeof name, number == 1 ? "%s" : "%s%d", kinds[body->kind],
                           number);
            if (!is_taken(bodies, count, name))
                VF_TRY(vf_name_keep(reader, node, name, &body->name));
        }
    reader->problem->bodies = bodies;
    reader->problem->body_count = (size_t)count;
    return VF_OK;
}
