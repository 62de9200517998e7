/* A YAML document as a tree whose nodes know where they were written. */
#ifndef VF_CASE_TREE_H
#define VF_CASE_TREE_H

#include "base/context.h"

typedef enum { VF_NODE_NULL, VF_NODE_TEXT, VF_NODE_LIST, VF_NODE_MAP } vf_node_kind;

typedef struct vf_node vf_node;
struct vf_node {
    vf_node_kind kind;
    const char *key;  /* within a map */
    const char *text; /* "" unless it is text */
    vf_node *parent, *first, *next;
    int count;
    int line;            /* from 1; 0 if it came from a setting */
    const char *setting; /* that setting's path */
    bool touches_last;   /* only a comma parts it from the value before */
};

typedef struct {
    vf_context *context;
    void *arena; /* holds the nodes */
    const char *source;
    vf_node *top;
    int node_count;
} vf_tree;

/* Reads one document, which is that of a setting unless `setting` is NULL. Aliases become copies.
 */
vf_status vf_tree_parse(vf_tree *tree, const char *text, size_t size, const char *setting,
                        vf_node **top);
/* Applies "PATH=YAML". */
vf_status vf_tree_set(vf_tree *tree, const char *setting);
/* As YAML without the nulls, which lives as long as the arena `root`. */
vf_status vf_tree_write(const vf_tree *tree, void *root, const char **text);

/* Adds a copy of `model`, without its children, as the last child of `parent`, which may be NULL.
 */
vf_status vf_node_add(vf_tree *tree, vf_node *parent, vf_node model, vf_node **added);
/* The child of a map with that key, or NULL. To `find`, a null is not there. */
vf_node *vf_node_child(const vf_node *map, const char *key);
vf_node *vf_node_find(const vf_node *map, const char *key);

typedef struct {
    char text[200];
} vf_node_name;

vf_node_name vf_node_path(const vf_node *node); /* bodies.0.box, or "the case" */

/* As VF_FAIL, for bad input. The message starts with where the node was written. */
#define VF_REJECT(tree, node, ...)                                                                 \
    (vf_context_set_message((tree)->context, __VA_ARGS__), vf_node_blame(tree, node), VF_BAD_INPUT)
void vf_node_blame(const vf_tree *tree, const vf_node *node);

#endif
