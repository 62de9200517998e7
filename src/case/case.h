/* Describes a flow problem as its case file states it, in SI units and radians. The manual lists
 * the keys. What the file leaves out is zero, unless a comment here says otherwise. */
#ifndef VF_CASE_CASE_H
#define VF_CASE_CASE_H

#include "case/formula.h"

#include <string.h>

typedef enum {
    VF_BOUNDARY_WALL,
    VF_BOUNDARY_SLIP,
    VF_BOUNDARY_PERIODIC, /* An axis is periodic at both ends or at neither. */
    VF_BOUNDARY_INLET,
    VF_BOUNDARY_PRESSURE
} vf_boundary_kind;

typedef struct {
    enum { VF_HEATING_NONE, VF_HEATING_TEMPERATURE, VF_HEATING_FLUX } kind;
    vf_formula value;
} vf_case_heating;

typedef enum { VF_PROFILE_UNIFORM, VF_PROFILE_PARABOLIC, VF_PROFILE_DEVELOPED } vf_profile;

typedef struct {
    vf_boundary_kind kind;
    /* A wall or an inlet has this velocity, which is the mean of its profile. */
    vf_formula velocity[3];
    bool has_flow_rate; /* An inlet then has no velocity. */
    vf_formula flow_rate;
    vf_profile profile;
    double ramp;         /* The velocity or the pressure rises from zero over this time. */
    vf_formula pressure; /* This is a gauge pressure. */
    double absorbing; /* This is the absorbing layer's thickness, or NaN if the file gives none. */
    vf_case_heating heating;
    bool turns; /* Set if it turns with the frame. */
    int line;
} vf_case_face;

static inline bool vf_case_face_is_open(const vf_case_face *face)
{
    return face->kind == VF_BOUNDARY_INLET || face->kind == VF_BOUNDARY_PRESSURE;
}

typedef enum {
    VF_BODY_SPHERE,
    VF_BODY_CYLINDER,
    VF_BODY_BOX,
    VF_BODY_MESH,
    VF_BODY_IMAGE
} vf_body_kind;

typedef struct {
    vf_body_kind kind;
    const char *name; /* Names are unique. The default is the kind's name, numbered if need be. */
    int line;
    bool holds_fluid;  /* Set if the solid is outside the shape, as with a pipe. */
    bool is_staircase; /* Set if the walls lie half-way along the links. */
    bool omits_forces;
    vf_formula velocity[3]; /* The body's surface moves with this velocity. */
    bool has_pivot;
    double pivot[3]; /* The moment is taken about this point. */
    bool turns;      /* Set if it turns with the frame. */

    vf_case_heating heating;
    /* A body that conducts has these. The capacity is that of a unit of volume, or 0 for the
     * fluid's. The power is released evenly within it. */
    double conductivity, capacity, power;

    double centre[3], diameter; /* These describe a sphere or an endless cylinder. */
    int axis;                   /* A cylinder lies along this axis, z by default. */
    double low[3], high[3];     /* These are a box's corners. */

    /* The path of a mesh or an image is already joined to the case file's folder. */
    const char *path;
    /* A mesh is scaled by `unit` (default 1), rotated about x, y and then z, and translated. A box
     * is rotated about its centre. An image has its lowest corner at `position`. */
    double unit, rotation[3], position[3];
    bool has_unit, has_position;

    vf_open_options file; /* The remaining members describe an image. */
    vf_sample_options sample;
} vf_case_body;

/* A probe is one point. A profile has `points` of them, at least 2, evenly spaced along a line. */
typedef struct {
    const char *name;
    double from[3], to[3];
    int64_t points;
    int line;
} vf_case_probe;

/* A port is a rectangle on a face, or on a plane across an axis. Its corners may be infinite. */
typedef struct {
    const char *name;
    int axis, face; /* A plane's face is −1. */
    double position, low[3], high[3];
    int line;
} vf_case_port;

typedef enum {
    VF_COLLISION_AUTO,
    VF_COLLISION_BGK,
    VF_COLLISION_TRT,
    VF_COLLISION_REGULARISED
} vf_collision_choice;

typedef struct {
    const char *source; /* Messages call the file by this name. */
    /* This is the case with its settings applied, as YAML that reproduces it from any folder. */
    const char *text;
    const char *name; /* The default is the file's name without its folder and suffix. */

    /* A case with a mesh may leave out the size, and one with an image the cell too. If the size
     * has two numbers, or comes from a 2D image, the case is flat: every vector has two, and z is
     * periodic. */
    struct {
        double size[3], origin[3];
        double cell;
        int64_t cells; /* This counts the cells along x, and excludes `cell`. */
        bool is_flat;
        int line;
    } domain;
    struct {
        double viscosity; /* This is the kinematic viscosity. */
        double density;   /* The default is 1. */
        vf_formula acceleration[3];
    } fluid;
    struct {
        bool is_on;
        double conductivity;
        double capacity; /* This is that of a unit of volume. */
        double initial, expansion, gravity[3];
    } heat;
    struct {
        double spin, centre[3]; /* A spin of 0 means that the frame is at rest. */
        int axis, line;
    } frame;
    const vf_formula *const *timed; /* These are copies of the formulas that have t. */
    size_t timed_count;
    vf_case_face faces[3][2]; /* Each axis has a low and a high face. */
    vf_case_body *bodies;
    size_t body_count;
    struct {
        vf_formula velocity[3], pressure;
        bool has_pressure;
    } initial;
    struct {
        double speed, length, area; /* In a flat case, the area is a length. */
    } reference;
    struct {
        vf_collision_choice collision;
        double smagorinsky; /* It is NaN if the file gives none. */
        double magic, lattice_speed;
        vf_precision precision;
    } solver;
    struct {
        double end;
        double steady;       /* The run ends early once the relative change falls below this. */
        double sample;       /* This is the time between two rows of the history. */
        double average_from; /* It is NaN if the file gives none. */
    } time;
    const vf_case_probe *probes, *profiles;
    size_t probe_count, profile_count;
    const vf_case_port *ports;
    size_t port_count;
    struct {
        /* These are the times between two outputs. INFINITY stands for `end`, which writes only the
         * last. */
        double fields, frames;
        bool mean_field; /* The mean field needs `average_from`. */
        int normal;      /* The frames' plane is normal to this axis, z by default. */
        /* The plane lies here along that axis; NaN means that the file gives none. */
        double position;
    } output;
} vf_case;

/* The faces are numbered as 2 × axis + end. */
static inline const vf_case_face *vf_case_face_at(const vf_case *problem, int face)
{
    return &problem->faces[face / 2][face % 2];
}

static inline const char *vf_case_face_name(int face)
{
    return (const char *[]){"x-", "x+", "y-", "y+", "z-", "z+"}[face];
}

static inline bool vf_case_names_face(const char *name)
{
    return strlen(name) == 2 && strchr("xyz", name[0]) && strchr("-+", name[1]);
}

static inline bool vf_case_has_conductors(const vf_case *problem)
{
    for (size_t i = 0; i < problem->body_count; i++)
        if (problem->bodies[i].conductivity > 0)
            return true;
    return false;
}

/* Finds whether an image body's file is 2D. */
typedef vf_status vf_flatness_finder(vf_context *context, const vf_case_body *scan, bool *is_flat);

/* Fails with VF_BAD_INPUT, naming the file and also the line unless that is 0. */
#define VF_CASE_FAIL(context, problem, line, ...)                                                  \
    (vf_context_set_message(context, __VA_ARGS__),                                                 \
     (line) ? VF_FAIL(context, VF_BAD_INPUT, "%s, line %d: %s", (problem)->source, line,           \
                      (context)->message)                                                          \
            : VF_FAIL(context, VF_BAD_INPUT, "%s: %s", (problem)->source, (context)->message))

#endif
