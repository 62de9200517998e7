/* Reads a case's file, and each of its sections that has no file of its own. */
#include "case/read.h"

#include "base/arena.h"
#include "case/keys.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { MAX_BYTES = 1 << 20 };

static const char *if_flat(const vf_reader *reader)
{
    return reader->problem->domain.is_flat ? "a flat case, which lies in x and y" : NULL;
}

static vf_node *first_of_shape(const vf_node *top, const char *shape)
{
    const vf_node *bodies = vf_node_find(top, "bodies"), *body = bodies ? bodies->first : NULL;
    while (body && !vf_node_find(body, shape))
        body = body->next;
    return body ? vf_node_find(body, shape) : NULL;
}

/* Flatness is found first, since it sets how many components a vector has. */
static vf_status find_flatness(vf_reader *reader)
{
    vf_case *c = reader->problem;
    const vf_node *domain = vf_node_find(reader->tree->top, "domain"),
                  *size = domain ? vf_node_find(domain, "size") : NULL;
    vf_node *scan = first_of_shape(reader->tree->top, "image");
    if (size)
        c->domain.is_flat = size->count == 2;
    else if (scan && reader->finder)
        VF_TRY(vf_scan_is_flat(reader, scan, &c->domain.is_flat));
    if (c->domain.is_flat)
        c->faces[2][0].kind = c->faces[2][1].kind = VF_BOUNDARY_PERIODIC;
    return VF_OK;
}

static vf_status read_size(vf_reader *reader, vf_node *node, const vf_key *key)
{
    VF_TRY(vf_commas_check(reader, node));
    if (node->kind != VF_NODE_LIST || node->count < 2 || node->count > 3)
        return VF_REJECT(
            reader->tree, node,
            "domain.size must be a list of 3 lengths, or of 2 for a flat case, as in [2 m, 0.5 m]");
    return vf_read_vector(reader, node, key);
}

static vf_status read_domain(vf_reader *reader, vf_node *node, const vf_key *key)
{
    vf_case *c = key->to;
    const bool has_mesh = first_of_shape(reader->tree->top, "mesh");
    const bool fits_mesh = key->needed && has_mesh && !vf_node_find(node, "size");
    const vf_key keys[] = {
        {"size", read_size, c->domain.size, VF_LENGTH, VF_POSITIVE,
         .needed = key->needed && !has_mesh ? "[2 m, 1 m, 1 m]" : NULL},
        {"origin", vf_read_vector, c->domain.origin, VF_LENGTH,
         .barred = fits_mesh ? "a domain without a size, which is fitted to the first mesh" : NULL},
        {"cell", vf_read_number, &c->domain.cell, VF_LENGTH, .sign = VF_POSITIVE},
        {"cells", vf_read_count, .to = &c->domain.cells},
        {0}};
    c->domain.line = node->line;
    VF_TRY(vf_keys_read(reader, node, keys));
    return vf_keys_either(reader, node, "cell", "cells", key->needed);
}

static vf_status read_fluid(vf_reader *reader, vf_node *node, const vf_key *key)
{
    vf_case *c = key->to;
    const vf_key keys[] = {
        {"density", vf_read_number, &c->fluid.density, VF_DENSITY, .sign = VF_POSITIVE},
        {"viscosity", vf_read_viscosity, &c->fluid.viscosity, .needed = "1e-6 m2/s"},
        {"acceleration", vf_read_formulas, c->fluid.acceleration, VF_ACCELERATION,
         .varies = VF_IN_TIME},
        {0}};
    return vf_keys_read(reader, node, keys);
}

static vf_status read_boundary(vf_reader *reader, vf_node *node, vf_case_face *face)
{
    static const char *const names[] = {"a wall", "a slip face", "a periodic face", "an inlet",
                                        "a pressure face"};
    /* A face that only says how it is heated stays a wall. */
    const bool is_heated = vf_node_find(node, "temperature") || vf_node_find(node, "heat_flux");
    const vf_key type = {"type", vf_read_choice, &face->kind,
                         .needed = is_heated && node->count == 1 ? NULL : "inlet",
                         .words = "wall,no-slip|slip|periodic|inlet|pressure,outlet"};
    vf_node *word = node->kind == VF_NODE_MAP ? vf_node_find(node, "type") : node;
    if (word)
        VF_TRY(vf_read_choice(reader, word, &type));
    const bool is_inlet = face->kind == VF_BOUNDARY_INLET,
               is_open = face->kind == VF_BOUNDARY_PRESSURE,
               moves = is_inlet || face->kind == VF_BOUNDARY_WALL;
    const char *name = word ? names[face->kind] : NULL,
               *speed = if_flat(reader) ? "[1 m/s, 0]" : "[1 m/s, 0, 0]";
    if (word == node && is_inlet)
        return VF_REJECT(
            reader->tree, node,
            "an inlet needs its velocity, as in {type: inlet, velocity: %s}, or its flow_rate",
            speed);
    face->has_flow_rate = vf_node_find(node, "flow_rate");
    face->profile = face->has_flow_rate ? VF_PROFILE_DEVELOPED : VF_PROFILE_UNIFORM;
    const char *cold = face->kind == VF_BOUNDARY_PERIODIC ? name : vf_unless_heated(reader);
    const vf_key keys[] = {
        type,
        {VF_VELOCITY_KEY(face->velocity), .needed = is_inlet && !face->has_flow_rate ? speed : NULL,
         .barred = moves ? NULL : name},
        {"flow_rate", vf_read_formula, &face->flow_rate,
         if_flat(reader) ? VF_FLAT_FLOW_RATE : VF_FLOW_RATE, .barred = is_inlet ? NULL : name,
         .varies = VF_IN_TIME},
        {"profile", vf_read_choice, &face->profile, .words = "uniform|parabolic|developed",
         .barred = is_inlet ? NULL : name},
        {"pressure", vf_read_formula, &face->pressure, VF_PRESSURE, .barred = is_open ? NULL : name,
         .varies = VF_IN_TIME},
        {"absorbing", vf_read_number, &face->absorbing, VF_LENGTH, VF_NOT_NEGATIVE,
         .barred = is_open ? NULL : name},
        {"ramp", vf_read_number, &face->ramp, VF_TIME, VF_NOT_NEGATIVE,
         .barred = moves || is_open ? NULL : name},
        {"temperature", vf_read_heating, &face->heating, VF_TEMPERATURE, .barred = cold},
        {"heat_flux", vf_read_heating, &face->heating, VF_HEAT_FLUX,
         .barred = is_inlet || is_open ? name : cold},
        {0}};
    face->line = node->line;
    VF_TRY(word == node ? VF_OK : vf_keys_read(reader, node, keys));
    return vf_keys_either(reader, node, "velocity", "flow_rate", false);
}

static vf_status read_face(vf_reader *reader, vf_node *node, const vf_key *key)
{
    const int axis = key->name[0] - 'x';
    for (int end = key->name[1] == '+'; end <= (key->name[1] != '-'); end++) {
        if (reader->named_faces[axis][end])
            return VF_REJECT(reader->tree, node,
                             "faces.%s is given twice, since '%c' stands for both ends; keep one",
                             key->name, key->name[0]);
        reader->named_faces[axis][end] = node;
        VF_TRY(read_boundary(reader, node, &reader->problem->faces[axis][end]));
    }
    return VF_OK;
}

static vf_status read_faces(vf_reader *reader, vf_node *node, const vf_key *key)
{
    static const char *const names[] = {"x", "x-", "x+", "y", "y-", "y+", "z", "z-", "z+"};
    const vf_case *c = key->to;
    vf_key keys[VF_COUNT(names) + 1] = {{0}};
    for (size_t i = 0; i < VF_COUNT(names); i++)
        keys[i] =
            (vf_key){names[i], read_face, .barred = *names[i] == 'z' ? if_flat(reader) : NULL};
    VF_TRY(vf_keys_read(reader, node, keys));
    for (int axis = 0; axis < 3; axis++)
        for (int end = 0; end < 2; end++)
            if (c->faces[axis][end].kind == VF_BOUNDARY_PERIODIC &&
                c->faces[axis][!end].kind != VF_BOUNDARY_PERIODIC)
                return VF_REJECT(reader->tree, reader->named_faces[axis][end],
                                 "%s is periodic but %s is not; write '%c: periodic' for both",
                                 names[3 * axis + 1 + end], names[3 * axis + 2 - end], 'x' + axis);
    return VF_OK;
}

static vf_status read_initial(vf_reader *reader, vf_node *node, const vf_key *key)
{
    vf_case *c = key->to;
    const vf_key keys[] = {
        {"velocity", vf_read_formulas, c->initial.velocity, VF_SPEED, .varies = VF_IN_SPACE},
        {"pressure", vf_read_formula, &c->initial.pressure, VF_PRESSURE, .varies = VF_IN_SPACE},
        {0}};
    c->initial.has_pressure = vf_node_find(node, "pressure");
    return vf_keys_read(reader, node, keys);
}

static vf_status read_reference(vf_reader *reader, vf_node *node, const vf_key *key)
{
    vf_case *c = key->to;
    const vf_key keys[] = {
        {"speed", vf_read_number, &c->reference.speed, VF_SPEED, .sign = VF_POSITIVE},
        {"length", vf_read_number, &c->reference.length, VF_LENGTH, .sign = VF_POSITIVE},
        {"area", vf_read_number, &c->reference.area, c->domain.is_flat ? VF_LENGTH : VF_AREA,
         .sign = VF_POSITIVE},
        {0}};
    return vf_keys_read(reader, node, keys);
}

static vf_status read_solver(vf_reader *reader, vf_node *node, const vf_key *key)
{
    static const char *const names[] = {NULL, "the collision bgk", "the collision trt",
                                        "the collision regularised"};
    vf_case *c = key->to;
    const vf_key collision = {"collision", vf_read_choice, &c->solver.collision,
                              .words = "auto|bgk|trt|regularised,regularized"};
    vf_node *word = vf_node_find(node, "collision");
    if (word)
        VF_TRY(vf_read_choice(reader, word, &collision));
    const vf_collision_choice chosen = c->solver.collision;
    int precision = -1;
    const vf_key keys[] = {collision,
                           {"smagorinsky", vf_read_number, &c->solver.smagorinsky,
                            .sign = VF_NOT_NEGATIVE, .most = 1,
                            .barred = chosen == VF_COLLISION_REGULARISED ? NULL : names[chosen]},
                           {"magic", vf_read_number, &c->solver.magic, .sign = VF_POSITIVE,
                            .barred = chosen == VF_COLLISION_TRT ? NULL : names[chosen]},
                           {"lattice_speed", vf_read_number, &c->solver.lattice_speed,
                            .sign = VF_POSITIVE, .most = 0.4},
                           {"precision", vf_read_choice, &precision, .words = "f32|f64|f16"},
                           {0}};
    VF_TRY(vf_keys_read(reader, node, keys));
    c->solver.precision = (vf_precision)(VF_PRECISION_F32 + precision);
    return VF_OK;
}

static vf_status read_time(vf_reader *reader, vf_node *node, const vf_key *key)
{
    vf_case *c = key->to;
    const vf_key keys[] = {
        {"end", vf_read_number, &c->time.end, VF_TIME, VF_POSITIVE, .needed = "10 s"},
        {"steady", vf_read_number, &c->time.steady, .sign = VF_POSITIVE},
        {"sample", vf_read_number, &c->time.sample, VF_TIME, .sign = VF_POSITIVE},
        {"average_from", vf_read_number, &c->time.average_from, VF_TIME, .sign = VF_NOT_NEGATIVE},
        {0}};
    VF_TRY(vf_keys_read(reader, node, keys));
    if (c->time.steady >= 1)
        return VF_REJECT(
            reader->tree, vf_node_find(node, "steady"),
            "time.steady is '%.60s', but is the share by which a steady flow may still "
            "change, and must be below 1, as in 1e-3",
            vf_node_find(node, "steady")->text);
    const vf_node *from = vf_node_find(node, "average_from"), *end = vf_node_find(node, "end");
    if (c->time.average_from >= c->time.end)
        return VF_REJECT(
            reader->tree, end->setting ? end : from,
            "time.average_from is '%.60s', but must be before time.end, which is '%.60s'",
            from->text, end->text);
    return VF_OK;
}

static vf_status read_probe(vf_reader *reader, vf_node *node, vf_case_probe *probe)
{
    for (size_t i = 0; i < reader->problem->body_count; i++)
        if (strcmp(reader->problem->bodies[i].name, probe->name) == 0)
            return VF_REJECT(reader->tree, node,
                             "a probe and a body are both called '%s'; rename one", probe->name);
    VF_TRY(vf_read_vector(reader, node, &(vf_key){.to = probe->from, .kind = VF_LENGTH}));
    memcpy(probe->to, probe->from, sizeof probe->to);
    probe->points = 1;
    return VF_OK;
}

static vf_status read_profile(vf_reader *reader, vf_node *node, vf_case_probe *profile)
{
    const char *point = if_flat(reader) ? "[0.5 m, 0]" : "[0.5 m, 0, 0]";
    const vf_key keys[] = {{"from", vf_read_vector, profile->from, VF_LENGTH, .needed = point},
                           {"to", vf_read_vector, profile->to, VF_LENGTH, .needed = point},
                           {"points", vf_read_count, &profile->points, .least = 2, .most = 10000},
                           {0}};
    profile->points = 101;
    return vf_keys_read(reader, node, keys);
}

static vf_status read_places(vf_reader *reader, vf_node *node, const vf_key *key)
{
    vf_case *c = reader->problem;
    const bool are_probes = key->to == &c->probes;
    size_t *count = are_probes ? &c->probe_count : &c->profile_count;
    VF_TRY(vf_node_expect(reader, node, VF_NODE_MAP,
                          are_probes ? "each a name, as in {front: [...]}"
                                     : "each a name, as in {middle: {from: [...], to: [...]}}"));
    vf_case_probe *places =
        vf_arena_add(reader->tree->context, c, (size_t)node->count * sizeof *places);
    if (!places)
        return VF_NO_MEMORY;
    *(const vf_case_probe **)key->to = places;
    for (vf_node *child = node->first; child; child = child->next) {
        if (child->kind == VF_NODE_NULL)
            continue;
        if (*count == VF_CASE_MAX_ITEMS)
            return VF_REJECT(reader->tree, child, "there are more than %d %s; remove some",
                             VF_CASE_MAX_ITEMS, key->name);
        vf_case_probe *place = &places[(*count)++];
        place->line = child->line;
        VF_TRY(vf_name_keep(reader, child, child->key, &place->name));
        VF_TRY((are_probes ? read_probe : read_profile)(reader, child, place));
    }
    return VF_OK;
}

static vf_status read_interval(vf_reader *reader, vf_node *node, const vf_key *key)
{
    if (strcasecmp(node->text, "end") == 0)
        *(double *)key->to = INFINITY;
    else if (strpbrk(node->text, "0123456789") || strstr(node->text, "pi"))
        return vf_read_number(reader, node,
                              &(vf_key){.to = key->to, .kind = VF_TIME, .sign = VF_POSITIVE});
    else if (strcasecmp(node->text, "none") != 0)
        return VF_REJECT(reader->tree, node,
                         "%s must be the time between two, such as 0.1 s, or end or none",
                         vf_node_path(node).text);
    return VF_OK;
}

static vf_status read_output(vf_reader *reader, vf_node *node, const vf_key *key)
{
    vf_case *c = key->to;
    const vf_key keys[] = {
        {"fields", read_interval, .to = &c->output.fields},
        {"frames", read_interval, .to = &c->output.frames},
        {"mean_field", vf_read_switch, &c->output.mean_field, .words = "false,no|true,yes"},
        {"plane", vf_read_choice, &c->output.normal, .words = "x|y|z", .barred = if_flat(reader)},
        {"at", vf_read_number, &c->output.position, VF_LENGTH, .barred = if_flat(reader)},
        {0}};
    VF_TRY(vf_keys_read(reader, node, keys));
    if (isinf(c->output.frames))
        return VF_REJECT(
            reader->tree, vf_node_find(node, "frames"),
            "output.frames takes the time between two; the last state is always drawn");
    if (c->output.mean_field && isnan(c->time.average_from))
        return VF_REJECT(
            reader->tree, vf_node_find(node, "mean_field"),
            "output.mean_field needs time.average_from; add the time at which the mean starts");
    return VF_OK;
}

static vf_status read_sections(vf_reader *reader)
{
    vf_case *c = reader->problem;
    const vf_node *top = reader->tree->top;
    c->fluid.density = 1;
    c->solver.smagorinsky = c->time.average_from = c->output.position = NAN;
    c->output.normal = 2;
    for (int axis = 0; axis < 3; axis++)
        c->faces[axis][0].absorbing = c->faces[axis][1].absorbing = NAN;
    const vf_key keys[] = {{"name", vf_read_text, .to = &c->name},
                           {"domain", read_domain, c,
                            .needed = first_of_shape(top, "image") ? NULL
                                      : first_of_shape(top, "mesh")
                                          ? "{cells: 200}"
                                          : "{size: [2 m, 1 m], cells: 200}"},
                           {"fluid", read_fluid, c, .needed = "{viscosity: 1e-6 m2/s}"},
                           {"heat", vf_read_heat, .to = c},
                           {"faces", read_faces, .to = c},
                           {"bodies", .read = vf_read_bodies},
                           {"frame", vf_read_frame, .to = c},
                           {"initial", read_initial, .to = c},
                           {"reference", read_reference, .to = c},
                           {"solver", read_solver, .to = c},
                           {"time", read_time, c, .needed = "{end: 10 s}"},
                           {"probes", read_places, .to = &c->probes},
                           {"profiles", read_places, .to = &c->profiles},
                           {"ports", vf_read_ports, .to = c},
                           {"output", read_output, .to = c},
                           {0}};
    VF_TRY(find_flatness(reader));
    return vf_keys_read(reader, reader->tree->top, keys);
}

/* The default name is added to the tree, since the case's text does not keep the file's name. */
static vf_status name_after_file(vf_tree *tree, const char *file)
{
    if (vf_node_find(tree->top, "name"))
        return VF_OK;
    const char *dot = strrchr(file, '.');
    char *stem = vf_arena_copy(tree->context, tree->arena, file, strlen(file) + 1);
    if (!stem)
        return VF_NO_MEMORY;
    if (dot && dot != file)
        stem[dot - file] = '\0';
    vf_node *name = vf_node_child(tree->top, "name");
    if (!name) {
        VF_TRY(vf_node_add(tree, NULL, (vf_node){.key = "name", .line = 1}, &name));
        name->parent = tree->top;
        name->next = tree->top->first;
        tree->top->first = name;
        tree->top->count++;
    }
    name->kind = VF_NODE_TEXT;
    name->text = stem;
    return VF_OK;
}

/* Reads up to one byte more than a case may have, so that the caller can detect a longer file. */
static vf_status load(vf_tree *tree, const char **text, size_t *size)
{
    char *bytes = vf_arena_add(tree->context, tree->arena, MAX_BYTES + 1);
    if (!(*text = bytes))
        return VF_NO_MEMORY;
    FILE *file = fopen(tree->source, "rbe");
    *size = file ? fread(bytes, 1, MAX_BYTES + 1, file) : 0;
    const int error = !file || ferror(file) ? errno : 0;
    if (file)
        fclose(file);
    return error ? VF_FAIL(tree->context, VF_BAD_INPUT, "cannot read %s: %s", tree->source,
                           strerror(error))
                 : VF_OK;
}

static vf_status read_case(vf_tree *tree, const vf_run_options *options, vf_flatness_finder *finder,
                           vf_case *problem)
{
    const char *path = options->case_path, *text = options->case_text;
    const char *file = path ? basename(path) : "case";
    const size_t folder_length = path ? (size_t)(file - path) : 0;
    char *folder = vf_arena_add(tree->context, tree->arena, folder_length + 1);
    tree->source = problem->source =
        vf_arena_text(tree->context, problem, path ? path : "the case");
    if (!folder || !tree->source)
        return VF_NO_MEMORY;
    memcpy(folder, tree->source, folder_length);

    const char *suffix = strrchr(file, '.');
    if (suffix && (strcasecmp(suffix, ".stl") == 0 || strcasecmp(suffix, ".obj") == 0))
        return VF_FAIL(tree->context, VF_BAD_INPUT,
                       "%s is a mesh, not a case; `voxflow tunnel` makes a case around one", path);
    size_t size = path ? 0 : strlen(text);
    if (path)
        VF_TRY(load(tree, &text, &size));
    if (size > MAX_BYTES)
        return VF_FAIL(tree->context, VF_BAD_INPUT,
                       "%s holds more than 1 MB; a case is a short YAML text, which names its "
                       "meshes and images",
                       tree->source);
    VF_TRY(vf_tree_parse(tree, text, size, NULL, &tree->top));
    vf_reader reader = {tree, problem, folder, .finder = finder};
    if (tree->top->kind != VF_NODE_NULL || options->setting_count == 0)
        VF_TRY(
            vf_node_expect(&reader, tree->top, VF_NODE_MAP, "keys such as domain, fluid and time"));
    for (size_t i = 0; i < options->setting_count; i++)
        VF_TRY(vf_tree_set(tree, options->settings[i]));
    VF_TRY(name_after_file(tree, file));
    VF_TRY(read_sections(&reader));
    return vf_tree_write(tree, problem, &problem->text);
}

vf_status vf_case_read(vf_context *context, const vf_run_options *options,
                       vf_flatness_finder *finder, vf_case **result)
{
    *result = NULL;
    if (!options->case_path && !options->case_text)
        return VF_FAIL(context, VF_BAD_INPUT, "there is no case; give its path or its text");
    if (options->case_path && options->case_text)
        return VF_FAIL(context, VF_BAD_INPUT, "give a case's path or its text, not both");
    vf_case *problem = vf_arena_create(context, sizeof *problem);
    vf_tree tree = {context, .arena = vf_arena_create(context, 1)};
    const vf_status status =
        problem && tree.arena ? read_case(&tree, options, finder, problem) : VF_NO_MEMORY;
    vf_arena_free(tree.arena);
    if (status == VF_OK)
        *result = problem;
    else
        vf_case_free(problem);
    return status;
}

void vf_case_free(vf_case *problem)
{
    vf_arena_free(problem);
}
