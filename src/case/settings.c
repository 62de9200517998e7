/* Applies settings such as "domain.cells=64" to a case's tree. */
#include "base/arena.h"
#include "case/tree.h"

#include <stdlib.h>
#include <string.h>

/* Each pair of keys says one thing in two ways, so setting either removes the other. Without
 * a map, a pair belongs to any face or body. */
static const struct {
    const char *map, *keys[2];
} exclusive_keys[] = {{"domain", {"cell", "cells"}},      {"sphere", {"diameter", "radius"}},
                      {"sphere", {"centre", "center"}},   {"cylinder", {"diameter", "radius"}},
                      {"cylinder", {"centre", "center"}}, {"frame", {"centre", "center"}},
                      {NULL, {"velocity", "flow_rate"}},  {NULL, {"temperature", "heat_flux"}}};

static bool is_called(const vf_node *node, const char *key)
{
    return node && node->key && strcmp(node->key, key) == 0;
}

static void remove_node(vf_node *node)
{
    if (node->key) { /* A map's child stays as a null, so that a misspelt key is still noticed. */
        node->kind = VF_NODE_NULL;
        node->first = NULL;
        node->count = 0;
        return;
    }
    vf_node **link = &node->parent->first;
    while (*link != node)
        link = &(*link)->next;
    *link = node->next;
    node->parent->count--;
}

static void replace_node(vf_node *node, vf_node value)
{
    for (size_t i = 0; i < VF_COUNT(exclusive_keys); i++)
        for (int side = 0; side < 2; side++) {
            vf_node *rival = vf_node_child(node->parent, exclusive_keys[i].keys[!side]);
            const char *map = exclusive_keys[i].map;
            const vf_node *list = node->parent->parent;
            if (rival &&
                (map ? is_called(node->parent, map)
                     : is_called(list, "faces") || is_called(list, "bodies")) &&
                is_called(node, exclusive_keys[i].keys[side]))
                remove_node(rival);
        }
    value.key = node->key;
    value.parent = node->parent;
    value.next = node->next;
    *node = value;
    for (vf_node *child = node->first; child; child = child->next)
        child->parent = node;
}

/* Turns `node` into a map or a list. A face's word and a mesh's file name are shorthand for
 * maps. */
static vf_status open_node(vf_tree *tree, vf_node *node, const vf_node *origin)
{
    if (node->kind == VF_NODE_NULL) {
        node->kind = is_called(node, "bodies") ? VF_NODE_LIST : VF_NODE_MAP;
        node->line = 0;
        node->setting = origin->setting;
    }
    if (node->kind != VF_NODE_TEXT)
        return VF_OK;
    vf_node word = *node, *added = NULL;
    word.key = is_called(node->parent, "faces")                      ? "type"
               : is_called(node, "mesh") || is_called(node, "image") ? "file"
                                                                     : NULL;
    if (!word.key)
        return VF_REJECT(tree, origin, "%s is '%.60s', which has no parts; set it as a whole",
                         vf_node_path(node).text, node->text);
    node->kind = VF_NODE_MAP;
    node->text = "";
    return vf_node_add(tree, node, word, &added);
}

/* Moves `*node` to its child `name`. A missing key, or the index just past a list's end, is added
 * as a null. */
static vf_status descend(vf_tree *tree, vf_node **node, const char *name, const vf_node *origin)
{
    vf_node *parent = *node, model = {.setting = origin->setting};
    VF_TRY(open_node(tree, parent, origin));
    if (parent->kind == VF_NODE_MAP) {
        model.key = name;
        *node = vf_node_child(parent, name);
    } else {
        long place = strtol(name, NULL, 10);
        if (name[strspn(name, "0123456789")] ||
            place > parent->count - (origin->kind == VF_NODE_NULL))
            return VF_REJECT(tree, origin,
                             "%s is a list of %d, numbered from 0, and has no item '%.40s'",
                             vf_node_path(parent).text, parent->count, name);
        for (*node = parent->first; place > 0; place--)
            *node = (*node)->next;
    }
    return *node ? VF_OK : vf_node_add(tree, parent, model, node);
}

vf_status vf_tree_set(vf_tree *tree, const char *setting)
{
    const size_t length = strcspn(setting, "=");
    char *path = vf_arena_add(tree->context, tree->arena, 2 * (length + 1));
    if (!path)
        return VF_NO_MEMORY;
    char *rest = memcpy(path + length + 1, setting, length);
    const vf_node origin = {.setting = memcpy(path, setting, length)};
    if (!setting[length] || !length || path[0] == '.' || path[length - 1] == '.' ||
        strstr(path, ".."))
        return VF_REJECT(tree, &origin, "give a key and its value, as in domain.cells=64");
    vf_node *value = NULL, *node = tree->top;
    VF_TRY(vf_tree_parse(tree, setting + length + 1, strlen(setting + length + 1), path, &value));
    const bool removes = value->kind == VF_NODE_NULL;
    do
        VF_TRY(descend(tree, &node, strsep(&rest, "."), value));
    while (rest && !(removes && node->kind == VF_NODE_NULL));
    if (removes)
        remove_node(node);
    else
        replace_node(node, *value);
    return VF_OK;
}
