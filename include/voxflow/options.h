/* The options of each study as a table, for programs that offer them under their own names. The
 * command's flags and help, and the Python package's bindings, are made from it. */
#ifndef VOXFLOW_OPTIONS_H
#define VOXFLOW_OPTIONS_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What an option's value means. Each comment gives the type of the field that holds it. */
typedef enum {
    VF_OPTION_SWITCH,              /* bool */
    VF_OPTION_PATH,                /* const char * */
    VF_OPTION_CHOICE,              /* an enumeration: the word's place in `value_name`, from 0 */
    VF_OPTION_PRECISION,           /* vf_precision */
    VF_OPTION_AXES,                /* unsigned, of VF_AXIS_ bits */
    VF_OPTION_VOXEL_TYPE,          /* const char *, such as "uint16" */
    VF_OPTION_BYTE_ORDER,          /* bool, true for big-endian */
    VF_OPTION_NUMBER,              /* double, of either sign */
    VF_OPTION_POSITIVE,            /* double, above 0 */
    VF_OPTION_LENGTH,              /* double, in m */
    VF_OPTION_SPEED,               /* double, in m/s */
    VF_OPTION_VISCOSITY,           /* double, in Pa·s */
    VF_OPTION_KINEMATIC_VISCOSITY, /* double, in m²/s */
    VF_OPTION_GRADIENT,            /* double, in Pa/m */
    VF_OPTION_COUNT,               /* int64_t, from 1 */
    VF_OPTION_WHOLE,               /* int64_t, from 0 */
    VF_OPTION_SIZE,                /* int64_t[3] */
    VF_OPTION_CROP,                /* vf_crop */
    VF_OPTION_VALUE_LIST,          /* const vf_value_range *, with a count */
    VF_OPTION_COUNT_LIST,          /* const int64_t *, with a count */
    VF_OPTION_SETTING_LIST,        /* const char *const *, each "KEY=VALUE", with a count */
    VF_OPTION_VOXEL_SIDES,         /* double[3], in m */
    VF_OPTION_CYLINDER,            /* vf_cylinder */
    VF_OPTION_STRUCT,              /* a pointer to the struct that `value_name` names */
    VF_OPTION_PHASE_LIST,    /* const char *const *, each "VALUES=COEFFICIENT", with a count */
    VF_OPTION_TENSION,       /* double, in N/m */
    VF_OPTION_NUMBER_LIST,   /* const double *, with a count */
    VF_OPTION_PRESSURE_LIST, /* likewise, in Pa */
    VF_OPTION_VISCOSITY_LIST /* likewise, in Pa·s */
} vf_option_kind;

enum {
    VF_OPTION_IDENTITY = 1, /* A resumed run must have the value that its checkpoint has. */
    VF_OPTION_REPORTED = 2, /* The result's JSON repeats the value under the option's keyword. */
    VF_OPTION_NEGATED = 4   /* The field is true when the keyword argument is false. */
};

/* The library owns these rows, which may gain fields at their end. */
typedef struct {
    const char *flag;       /* The command's and the messages' name for it, or NULL. */
    const char *keyword;    /* Python's name for it. One keyword may set several fields. */
    const char *value_name; /* NULL for a switch. For a choice, its words: "wall|slip|periodic". */
    const char *help;
    vf_option_kind kind;
    unsigned marks;
    const char *owner; /* The name of the struct that holds the field: "vf_perm_options". */
    size_t owner_size;
    size_t offset, size;  /* Where the field lies in that struct, in bytes. */
    size_t count_offset;  /* Where a list's size_t count lies; 0 for the other kinds. */
    double default_value; /* What a number left at 0 becomes, unless the study works that out. */
} vf_option;

/* A study's options in the order of its help, from index 0. `study` is "perm", "batch", "rev",
 * "conduct", "conduct_batch", "conduct_rev", "pores", "drain", "flood", "disperse", "core", "info",
 * "run" or "tunnel", or "bench" for those of its sample. Returns NULL past the last option, and for
 * any other name. */
VF_API const vf_option *vf_option_at(const char *study, size_t index);

#ifdef __cplusplus
}
#endif

#endif
