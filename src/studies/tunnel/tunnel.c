/* The wind tunnel: writes a case around a mesh, and reads drag and lift from its result. */
#include "base/arena.h"
#include "base/text.h"
#include "base/units.h"
#include "mesh/load.h"
#include "output/json.h"
#include "studies/tunnel/cells.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* These are the properties of air at 20 °C and one atmosphere. */
#define AIR_VISCOSITY 1.516e-5
#define AIR_DENSITY 1.204
#define AIR_SOUND_SPEED 343.0
#define USUAL_FLOW_THROUGHS 4
#define STEADY_CHANGE 2e-4
/* The drag of a sphere has been validated in this range; see docs/tunnel.md. */
#define LOWEST_VALIDATED 100
#define HIGHEST_VALIDATED 300
#define VALIDATED_CELLS 32
/* Above this Reynolds number for one cell, the grid resolves no boundary layer. */
#define UNRESOLVED_CELL_REYNOLDS 60
/* A reference length within this factor of the body's size stands for it. */
#define TYPICAL_WITHIN 2
/* A force that oscillates by less than this share of the drag comes from sound between the walls,
 * and not from vortex shedding. */
#define LEAST_SHEDDING 0.02
#define LARGE_BLOCKAGE 0.03
#define LARGE_UNCERTAINTY 0.02

/* The room on each side of the body is so many diameters of a disc of its frontal area, but no less
 * than a share of its own extent that way. */
static const struct {
    double diameters, extents;
} upstream = {3.5, 0.5}, downstream = {6.5, 1.5}, beside = {3.5, 0.25};

/* Lengths are in the mesh's units. */
typedef struct {
    vf_tunnel_options options;
    int up;
    double unit;   /* This is the mesh's unit in metres. */
    double length; /* This is the reference length. */
    double cells;  /* They are counted along the reference length. */
    double rotation[3];
    double low[3], high[3], frontal_area;
    double least_diameter; /* The room around the body is measured in no less than this. */
    double origin[3], size[3];
} tunnel;

static vf_status check_options(vf_context *context, const vf_run_options *run,
                               const vf_tunnel_options *o)
{
    const struct {
        const char *flag;
        double value;
    } sizes[] = {{"re", o->reynolds},
                 {"speed", o->speed},
                 {"length", o->length},
                 {"viscosity", o->viscosity},
                 {"density", o->density},
                 {"clearance", o->clearance},
                 {"area", o->reference_area},
                 {"flow-throughs", o->flow_throughs},
                 {"reference-length", o->reference_length}};
    for (size_t i = 0; i < VF_COUNT(sizes); i++)
        if (!(sizes[i].value >= 0 && sizes[i].value < 1e30))
            return VF_FAIL(context, VF_BAD_INPUT,
                           "--%s is %g; give a finite value that is not negative", sizes[i].flag,
                           sizes[i].value);
    if (!o->mesh_path || run->case_path || run->case_text || (unsigned)o->up > VF_UP_Y ||
        (unsigned)o->ground > VF_GROUND_MOVING || !isfinite(o->attack + o->yaw))
        return VF_FAIL(context, VF_BAD_INPUT,
                       "a tunnel takes a mesh and no case, and a valid up, ground and angles");
    if (!o->reynolds == !o->speed)
        return VF_FAIL(context, VF_BAD_INPUT, "give either --re, or --speed with --length%s",
                       o->speed ? ", not both" : "");
    if (o->reynolds && o->viscosity && !o->length)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "with --re, --viscosity needs --length to set the speed by");
    if (o->cells && o->cells < VF_TUNNEL_MIN_CELLS)
        return VF_FAIL(context, VF_BAD_INPUT, "--cells is %lld; give %d or more",
                       (long long)o->cells, VF_TUNNEL_MIN_CELLS);
    if (o->clearance && o->ground == VF_GROUND_NONE)
        return VF_FAIL(context, VF_BAD_INPUT, "--clearance needs --ground fixed or moving");
    return VF_OK;
}

/* Expresses the pitch and then the yaw as the turns about x, y and z that a case takes. */
static void choose_rotation(tunnel *t)
{
    const double attack = t->options.attack * M_PI / 180, yaw = t->options.yaw * M_PI / 180;
    double *r = t->rotation;
    r[0] = t->up == 2 ? 0 : atan2(-sin(yaw) * sin(attack), cos(yaw));
    r[1] = t->up == 2 ? attack : asin(sin(yaw) * cos(attack));
    r[2] = t->up == 2 ? yaw : atan2(-sin(attack), cos(yaw) * cos(attack));
}

static vf_status measure_body(vf_context *context, tunnel *t, vf_mesh *mesh)
{
    const vf_tunnel_options *o = &t->options;
    VF_TRY(vf_mesh_read(context, o->mesh_path, mesh));
    vf_mesh_bounds(mesh, &VF_IN_PLACE, t->low, t->high);
    const double extent = t->high[0] - t->low[0];
    t->length = o->reference_length ? o->reference_length : extent;
    const double width = fmax(t->high[1] - t->low[1], t->high[2] - t->low[2]);
    const bool is_flat = extent < 1e-3 * width;
    if (is_flat && (o->length || o->speed))
        return VF_FAIL(context, VF_BAD_INPUT,
                       "%s has next to no length along x, which --length refers to; "
                       "turn the mesh so that it has, and turn it back with --aoa or --yaw",
                       o->mesh_path);
    if (is_flat && !o->reference_length)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "%s has next to no length along x, which --re and --cells refer to; name "
                       "another length, as in --reference-length %g for its width",
                       o->mesh_path, width);
    if (o->speed && !o->length)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "%s is %g units long along x, and a mesh does not tell its units; "
                       "add --length, as in --length %gmm or %gm",
                       o->mesh_path, extent, extent, extent);
    t->unit = o->length ? o->length / extent : 1;
    t->least_diameter = 0.05 * (is_flat ? width : extent);
    choose_rotation(t);
    const vf_placement turned = vf_placement_of(1, t->rotation, (double[3]){0});
    vf_mesh_bounds(mesh, &turned, t->low, t->high);
    VF_TRY(vf_mesh_frontal_area(context, mesh, &turned, &t->frontal_area));
    if (t->frontal_area <= 0 && !o->reference_area)
        return VF_FAIL(context, VF_BAD_INPUT, "%s has no frontal area; give --area", o->mesh_path);
    return VF_OK;
}

static double frontal_diameter(const tunnel *t)
{
    return sqrt(4 * t->frontal_area / M_PI);
}

static void size_tunnel(tunnel *t)
{
    const vf_tunnel_options *o = &t->options;
    const double diameter = fmax(frontal_diameter(t), t->least_diameter);
    for (int axis = 0; axis < 3; axis++) {
        const double extent = t->high[axis] - t->low[axis];
        const double side = fmax(beside.diameters * diameter, beside.extents * extent);
        double before =
            axis ? side : fmax(upstream.diameters * diameter, upstream.extents * extent);
        const double after =
            axis ? side : fmax(downstream.diameters * diameter, downstream.extents * extent);
        if (axis == t->up && o->ground)
            before = o->clearance;
        t->origin[axis] = t->low[axis] - before;
        t->size[axis] = before + extent + after;
    }
}

/* The body lies a little off centre, so that the grid's symmetry cannot hold a wake that should
 * shed. */
static void fit_to_cells(tunnel *t)
{
    const double cell = t->length / t->cells;
    for (int axis = 0; axis < 3; axis++) {
        t->size[axis] = cell * ceil(t->size[axis] / cell - 1e-6);
        t->origin[axis] -= axis == t->up && t->options.ground ? 0 : 0.1 * axis * cell;
    }
}

static json_t *scaled(const double v[3], double factor)
{
    return json_pack("[fff]", v[0] * factor + 0.0, v[1] * factor + 0.0, v[2] * factor + 0.0);
}

/* Writes the case as JSON, which is also YAML. Returns NULL if memory runs out. */
static char *write_case(const tunnel *t)
{
    const vf_tunnel_options *o = &t->options;
    const double length = t->length * t->unit,
                 viscosity = o->viscosity ? o->viscosity : AIR_VISCOSITY;
    const double speed = o->speed ? o->speed : o->length ? o->reynolds * viscosity / length : 1;
    const double wind[3] = {speed, 0, 0},
                 area =
                     (o->reference_area ? o->reference_area : t->frontal_area) * t->unit * t->unit;
    const char *name = vf_base_name(o->mesh_path);
    const char up[] = {(char)('x' + t->up), '+', 0}, down[] = {up[0], '-', 0},
               side[] = {(char)('x' + 3 - t->up), 0};
    json_t *ground = o->ground == VF_GROUND_MOVING
                         ? json_pack("{ss so}", "type", "wall", "velocity", scaled(wind, 1))
                         : json_string(o->ground ? "wall" : "slip");
    json_t *mesh =
        json_pack("{ss so}", "file", o->mesh_path, "rotate", scaled(t->rotation, 180 / M_PI));
    json_t *document = json_pack(
        "{so s{so so sf} s{sf sf} s{s{ss so} ss ss so ss} s[{ss so}] s{so} s{sf sf sf} s{sf sf} "
        "s{ss}}",
        "name", vf_json_text(name), "domain", "size", scaled(t->size, t->unit), "origin",
        scaled(t->origin, t->unit), "cell", length / t->cells, "fluid", "viscosity",
        o->speed ? viscosity : speed * length / o->reynolds, "density",
        o->density ? o->density : AIR_DENSITY, "faces", "x-", "type", "inlet", "velocity",
        scaled(wind, 1), "x+", "outlet", side, "slip", down, ground, up, "slip", "bodies", "name",
        "body", "mesh", o->length ? vf_json_with(mesh, "unit", json_real(t->unit)) : mesh,
        "initial", "velocity", scaled(wind, 1), "reference", "speed", speed, "length", length,
        "area", area, "time", "end", o->flow_throughs * t->size[0] * t->unit / speed, "steady",
        STEADY_CHANGE, "output", "plane", side);
    char *text = document ? json_dumps(document, JSON_REAL_PRECISION(10)) : NULL;
    json_decref(document);
    return text;
}

/* Returns the size that the flow meets: the turned body's length along the wind, or its frontal
 * diameter if that is more. */
static double body_size(const tunnel *t)
{
    return fmax(t->high[0] - t->low[0], frontal_diameter(t));
}

static bool is_length_typical(const tunnel *t)
{
    return fmax(body_size(t) / t->length, t->length / body_size(t)) <= TYPICAL_WITHIN;
}

/* Returns the length, in metres, by which to compare with the validated range. A coin's thickness
 * would make a fast flow look slow. */
static double typical_length(const tunnel *t)
{
    return t->unit * (is_length_typical(t) ? t->length : body_size(t));
}

static double body_reynolds(const tunnel *t, const vf_run_result *r)
{
    return r->reynolds / r->reference_length * typical_length(t);
}

static bool is_too_slow(double reynolds)
{
    return reynolds < 0.999 * LOWEST_VALIDATED;
}

static bool is_too_fast(double reynolds)
{
    return reynolds > 1.001 * HIGHEST_VALIDATED;
}

static const char *caveat_of(const tunnel *t, const vf_run_result *r)
{
    if (r->reynolds / r->reference_length * r->cell_size > UNRESOLVED_CELL_REYNOLDS)
        return "unvalidated, and may be wrong several times over";
    if (is_too_fast(body_reynolds(t, r)))
        return "unvalidated at so high a Reynolds number; compare two resolutions";
    if (is_too_slow(body_reynolds(t, r)))
        return "unvalidated at so low a Reynolds number, where the walls raise the drag";
    if (typical_length(t) < 0.999 * VALIDATED_CELLS * r->cell_size)
        return "unvalidated on so coarse a grid; compare two resolutions";
    return NULL;
}

static vf_status warn_before(vf_study *study, const tunnel *t)
{
    const vf_run_result *r = study->result;
    const double reynolds = body_reynolds(t, r);
    if (!is_length_typical(t) && !t->options.reference_length)
        VF_TRY(vf_run_warn(study,
                           "Re and the cells refer to the mesh's extent along x, which is %.3g, "
                           "but the flow meets a body about %s in size; name the length that you "
                           "mean with --reference-length",
                           t->length, vf_text_number(body_size(t), 2).text));
    if (is_too_slow(reynolds) || is_too_fast(reynolds))
        VF_TRY(vf_run_warn(study, "Re %s%s is outside the validated range of %d to %d%s",
                           vf_text_number(reynolds, 3).text,
                           is_length_typical(t) ? "" : ", for the body's size,", LOWEST_VALIDATED,
                           HIGHEST_VALIDATED,
                           is_too_slow(reynolds)
                               ? "; the slower the flow, the more the tunnel's walls raise the drag"
                               : ""));
    if (t->options.speed > 0.3 * AIR_SOUND_SPEED && !t->options.viscosity)
        VF_TRY(vf_run_warn(study, "air at %g m/s is compressible, and voxflow's flow is not",
                           t->options.speed));
    if (r->tunnel->blockage > LARGE_BLOCKAGE)
        VF_TRY(vf_run_warn(study, "the body blocks %.1f%% of the tunnel, which raises its drag",
                           100 * r->tunnel->blockage));
    return VF_OK;
}

static vf_status summarise(vf_study *study, void *user)
{
    const tunnel *t = user;
    vf_run_result *r = study->result;
    const double per_unit = r->cell_size / t->unit;
    vf_tunnel_summary s = {NAN,
                           NAN,
                           NAN,
                           NAN,
                           NAN,
                           NAN,
                           NAN,
                           NAN,
                           NAN,
                           r->reference_area / (t->unit * t->unit),
                           t->frontal_area /
                               ((double)(r->size[1] * r->size[2]) * per_unit * per_unit),
                           r->body_count ? r->bodies[0]->solid_volume / pow(t->unit, 3) : 0,
                           t->unit,
                           llround(t->length / per_unit),
                           r->time * r->reference_speed / ((double)r->size[0] * r->cell_size),
                           caveat_of(t, r)};
    if (r->series_count && study->history.first_probe_column > VF_FIRST_BODY_COLUMN) {
        const vf_run_series *const *force = r->series + VF_FIRST_BODY_COLUMN,
                                   *const *c = force + VF_BODY_COEFFICIENT;
        const vf_run_series *lift = c[t->up], *side = c[3 - t->up];
        s.cd = c[0]->mean, s.cd_uncertainty = c[0]->uncertainty, s.drag = force[0]->mean;
        s.cl = lift->mean, s.cl_uncertainty = lift->uncertainty, s.lift = force[t->up]->mean;
        s.cs = side->mean, s.cs_uncertainty = side->uncertainty;
        const vf_run_series *swinging =
            lift->most - lift->least > side->most - side->least ? lift : side;
        if (swinging->most - swinging->least > LEAST_SHEDDING * s.cd)
            s.strouhal = swinging->frequency * r->reference_length / r->reference_speed;
    }
    r->tunnel = vf_arena_copy(study->context, r, &s, sizeof s);
    if (!r->tunnel)
        return VF_NO_MEMORY;
    if (!r->outcome)
        return warn_before(study, t);
    if (isfinite(s.cd) && (!(s.cd_uncertainty <= LARGE_UNCERTAINTY * fabs(s.cd)) ||
                           (s.flow_throughs < 1 && !study->steady_since)))
        return vf_run_warn(study, "the mean drag has not settled; raise --flow-throughs");
    return VF_OK;
}

static vf_status lay_out(vf_study *study, const vf_tunnel_options *given, tunnel *t, char **text)
{
    vf_context *context = study->context;
    VF_TRY(vf_options_copy(context, given, &t->options, sizeof t->options));
    VF_TRY(check_options(context, &study->options, &t->options));
    t->up = t->options.up == VF_UP_Y ? 1 : 2;
    if (t->options.flow_throughs == 0)
        t->options.flow_throughs = USUAL_FLOW_THROUGHS;
    vf_mesh mesh = {0};
    const vf_status status = measure_body(context, t, &mesh);
    vf_mesh_free(&mesh);
    VF_TRY(status);
    VF_TRY(vf_device_open_chosen(
        context, study->options.precision ? study->options.precision : VF_PRECISION_F32,
        &study->device));
    size_tunnel(t);
    t->cells = (double)t->options.cells;
    if (t->cells == 0)
        VF_TRY(vf_tunnel_cells_choose(study,
                                      t->size[0] * t->size[1] * t->size[2] / pow(t->length, 3),
                                      t->length * t->unit, &t->cells));
    fit_to_cells(t);
    study->options.case_text = *text = write_case(t);
    study->hook = (vf_run_hook){summarise, t};
    return *text
               ? VF_OK
               : VF_FAIL(context, VF_BAD_INPUT, "cannot put %s in a case file; is its name UTF-8?",
                         t->options.mesh_path);
}

vf_status vf_tunnel(vf_context *context, const vf_tunnel_options *options,
                    const vf_run_options *run, vf_run_result **result)
{
    vf_study study;
    tunnel t = {0};
    char *text = NULL;
    vf_status status = vf_run_begin(context, run, &study);
    if (status == VF_OK)
        status = lay_out(&study, options, &t, &text);
    status = vf_run_finish(&study, status, result);
    free(text);
    return status;
}
