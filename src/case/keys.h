/* Reads the maps of a case, each by a table of its keys. */
#ifndef VF_CASE_KEYS_H
#define VF_CASE_KEYS_H

#include "base/units.h"
#include "case/case.h"
#include "case/tree.h"

enum {
    VF_CASE_MAX_ITEMS = 256
}; /* The limit applies separately to bodies, probes, profiles and ports. */

typedef struct {
    vf_tree *tree;
    vf_case *problem;   /* The case is also the arena that owns what is read. */
    const char *folder; /* The case file's folder is empty or ends in a slash. */
    vf_flatness_finder *finder;
    const vf_node *named_faces[3][2];
} vf_reader;

typedef enum { VF_ANY_SIGN, VF_NOT_NEGATIVE, VF_POSITIVE } vf_sign;

typedef struct vf_key vf_key;
typedef vf_status vf_value_reader(vf_reader *reader, vf_node *node, const vf_key *key);

struct vf_key {
    const char *name;      /* A NULL name ends a table. */
    vf_value_reader *read; /* It is NULL if the caller reads the value itself. */
    void *to;
    vf_quantity kind;
    vf_sign sign;
    double least, most; /* A limit of 0 means that there is none. */
    /* Bars separate the choices and commas their synonyms, as in "wall,no-slip|slip". */
    const char *words;
    const char *needed; /* A required key has an example value here. */
    const char *barred; /* A forbidden key names here what it does not apply to. */
    unsigned varies;    /* A formula may vary in these ways. */
};

/* Refuses keys that are not in the table, and reads the others in the table's order. */
vf_status vf_keys_read(vf_reader *reader, vf_node *map, const vf_key *keys);
/* Fails if the map has both keys, or if it has neither and one is needed. */
vf_status vf_keys_either(vf_reader *reader, const vf_node *map, const char *one, const char *other,
                         bool needed);
/* Fails unless the node is of that kind. `wanted` ends the sentence "give ...". */
vf_status vf_node_expect(vf_reader *reader, const vf_node *node, vf_node_kind kind,
                         const char *wanted);
/* Fails if YAML has split a child of this list or map at a comma that was meant as part of it. */
vf_status vf_commas_check(vf_reader *reader, const vf_node *node);
/* Keeps `text` as the name of a body, a probe or a profile, if it can be one. */
vf_status vf_name_keep(vf_reader *reader, const vf_node *node, const char *text, const char **name);
/* Asks the reader's finder about a body's `image` node, before any vector is read. */
vf_status vf_scan_is_flat(vf_reader *reader, vf_node *scan, bool *is_flat);

/* Returns what bars a key of heat, or NULL. */
const char *vf_unless_heated(const vf_reader *reader);
/* Checks the keys of a body that conducts, and turns its capacity into that of a unit of volume. */
vf_status vf_conductor_check(vf_reader *reader, const vf_node *node, vf_case_body *body,
                             double density);

#define VF_VELOCITY_KEY(velocity)                                                                  \
    "velocity", vf_read_formulas, velocity, VF_SPEED, .varies = VF_IN_SPACE | VF_IN_TIME

/* Each reader's comment gives the type that `to` points at. A vector has as many components as the
 * case has dimensions. */
vf_value_reader vf_read_text;        /* const char * */
vf_value_reader vf_read_choice;      /* int or an enumeration, which gets the index among `words` */
vf_value_reader vf_read_switch;      /* bool, which is set for the second of `words` */
vf_value_reader vf_read_count;       /* int64_t */
vf_value_reader vf_read_number;      /* double */
vf_value_reader vf_read_viscosity;   /* double; the density must be read first */
vf_value_reader vf_read_vector;      /* double[3] */
vf_value_reader vf_read_formula;     /* vf_formula */
vf_value_reader vf_read_formulas;    /* vf_formula[3] */
vf_value_reader vf_read_heating;     /* vf_case_heating */
vf_value_reader vf_read_heat;        /* vf_case; the fluid must be read first */
vf_value_reader vf_read_frame;       /* vf_case; the heat and the bodies must be read first */
vf_value_reader vf_read_ports;       /* vf_case; the faces and the bodies must be read first */
vf_value_reader vf_read_bodies;      /* nothing; the domain must be read first */
vf_value_reader vf_read_pore;        /* vf_sample_options */
vf_value_reader vf_read_outside;     /* vf_sample_options */
vf_value_reader vf_read_crop;        /* vf_crop */
vf_value_reader vf_read_cylinder;    /* vf_cylinder */
vf_value_reader vf_read_voxel_sides; /* double[3] */

#endif
