/* Puts a case on a device. */
#define VF_F64
#include "models/flow/simulation/simulation.h"

#include "base/memory.h"
#include "domain/partition.h"
#include "models/flow/sample_field.h"

#include <math.h>
#include <stdlib.h>

/* A buoyant flow starts with this share of its expected speed. */
#define SEED_SHARE 1e-3
#include <string.h>

/* To the domain, an inlet is a wall, and a pressure face reflects as a slip face does. */
static vf_box box_of(const vf_case *problem)
{
    vf_box box = VF_BOX_PERIODIC;
    for (int axis = 0; axis < 3; axis++)
        for (int end = 0; end < 2 && problem->faces[axis][0].kind != VF_BOUNDARY_PERIODIC; end++) {
            box.face[axis] = VF_FACE_SLIP;
            const vf_boundary_kind kind = problem->faces[axis][end].kind;
            box.walled[axis][end] = kind == VF_BOUNDARY_WALL || kind == VF_BOUNDARY_INLET;
            box.open[axis][end] = kind == VF_BOUNDARY_PRESSURE;
        }
    return box;
}

vf_status vf_simulation_plan(vf_context *context, const vf_case *problem, vf_simulation *sim)
{
    *sim = (vf_simulation){.context = context, .problem = problem};
    VF_TRY(vf_bodies_open(context, problem, &sim->bodies));
    sim->box = box_of(problem);
    sim->box.barriers = &sim->barriers;
    return VF_OK;
}

vf_status vf_simulation_voxelise(vf_simulation *sim)
{
    VF_TRY(vf_bodies_voxelise(&sim->bodies, &sim->fluid));
    VF_TRY(vf_part_count(sim->context, &sim->fluid, &sim->fluid_cells));
    if (sim->fluid_cells == 0 && !vf_case_has_conductors(sim->problem))
        return VF_CASE_FAIL(sim->context, sim->problem, 0,
                            "the bodies fill every cell; check their size, `unit` and `inside`");
    VF_TRY(sim->fluid_cells > 0 ? vf_partition_balance(sim->context, &sim->fluid) : VF_OK);
    VF_TRY(vf_bodies_cut(&sim->bodies, &sim->fluid, &sim->barriers));
    sim->own_box = vf_box_of_part(&sim->box, &sim->fluid);
    return vf_halo_index_create(sim->context, &sim->fluid, &sim->box, &sim->crossings);
}

bool vf_simulation_next_on_face(const vf_simulation *sim, int face, int64_t at[3])
{
    const vf_part *fluid = &sim->fluid;
    const int axis = face / 2;
    const bool axes[3] = {axis == 0, axis == 1, axis == 2};
    while (vf_box_next_on_faces(&fluid->mask, axes, at))
        if (fluid->own.begin[axis] + at[axis] == (face % 2 ? fluid->whole[axis] - 1 : 0))
            return true;
    return false;
}

vf_wall_link vf_simulation_link(const vf_simulation *sim, const int64_t at[3], int q)
{
    vf_wall_link link = {.q = (uint8_t)q, .share = 0.5F};
    for (int axis = 0; axis < 3; axis++)
        link.at[axis] = (int32_t)(sim->fluid.own.begin[axis] + at[axis]);
    return link;
}

/* ---- Cell by cell, on the host ---- */

typedef struct {
    vf_slices slices;
    vf_numbering numbers;
    char *values;
} visit;

/* Moves on to the next slices, with room for their values. Returns false after the last or after a
 * failure, with everything freed. */
static bool visit_next(visit *v, vf_status *status)
{
    vf_context *context = v->slices.field->device->context;
    vf_numbering_free(&v->numbers);
    free(v->values);
    v->values = NULL;
    if (*status != VF_OK || !vf_slices_next(&v->slices))
        return false;
    *status = vf_numbering_create(context, &v->slices.pores, &v->numbers);
    if (*status == VF_OK)
        *status = VF_ALLOCATE(context, v->values, vf_slices_bytes(&v->slices),
                              "a few slices of the flow");
    if (*status != VF_OK)
        vf_numbering_free(&v->numbers);
    return *status == VF_OK;
}

static void locate_cell(const vf_simulation *sim, const visit *v, uint32_t cell, double point[3])
{
    int64_t at[1][3];
    vf_numbering_locate(&v->numbers, cell, 1, at);
    for (int axis = 0; axis < 3; axis++)
        point[axis] = vf_grid_metres(&sim->bodies.grid, axis,
                                     (double)(v->slices.extent.begin[axis] + at[0][axis]));
}

/* Returns false if a formula is not finite there. */
/* A layer that is heated from below would stay at rest for ever, unless something disturbed it. */
static bool needs_seed(const vf_simulation *sim)
{
    return sim->speeds.buoyant > 0 && vf_vector_is_zero(sim->problem->initial.velocity);
}

/* The seed rises and sinks in rolls that are about as wide as the domain is high. */
static void add_seed(const vf_simulation *sim, const double point[3], double u[3])
{
    const vf_grid *grid = &sim->bodies.grid;
    for (int up = 0; up < 3; up++)
        for (int across = 0; across < 3 - grid->is_flat; across++) {
            const double place = (point[across] - grid->origin[across]) / vf_grid_length(grid, up);
            if (sim->problem->heat.gravity[up] != 0 && across != up)
                u[up] += SEED_SHARE * sim->speeds.buoyant * sin(3 * place + 1 + across);
        }
}

static bool start_cell(const vf_simulation *sim, const visit *v, uint32_t cell)
{
    const vf_scales *scales = &sim->scales;
    const vf_formula *pressure = &sim->problem->initial.pressure;
    double point[3], u[3], f[VF_Q];
    locate_cell(sim, v, cell, point);
    const double centrifugal =
        sim->problem->fluid.density * pow(vf_frame_velocity(sim->problem, point, u), 2) / 2;
    const vf_motion motion = vf_motion_of_body(sim, NULL);
    vf_motion_at(sim, &motion, point, 0, 1, u);
    if (needs_seed(sim))
        add_seed(sim, point, u);
    for (int axis = 0; axis < 3; axis++)
        u[axis] /= scales->velocity;
    const double excess =
        (sim->problem->initial.has_pressure ? vf_formula_at(pressure, point) - scales->datum : 0) -
        centrifugal;
    vf_populations_start(3 * excess / scales->pressure, u, scales->flow.force, true, f);
    for (uint64_t q = 0; q < VF_Q; q++)
        vf_value_set(sim->solver.precision, v->values, q * v->slices.cells + cell, f[q]);
    return isfinite(f[0]);
}

/* A uniform flow at the datum's pressure is set on the device. */
static vf_status set_initial_field(vf_simulation *sim)
{
    const vf_formula *p = &sim->problem->initial.pressure;
    const vf_motion motion = vf_motion_of_body(sim, NULL);
    if (!vf_motion_varies(&motion) && !p->steps && !needs_seed(sim) &&
        (!sim->problem->initial.has_pressure || p->constant == sim->scales.datum))
        return VF_OK;
    vf_status status = VF_OK;
    for (visit v = {.slices.field = &sim->solver.populations}; visit_next(&v, &status);) {
        uint32_t first_bad = UINT32_MAX;
#pragma omp parallel for num_threads(sim->context->threads) reduction(min : first_bad)
        for (uint32_t cell = 0; cell < v.slices.cells; cell++)
            if (!start_cell(sim, &v, cell))
                first_bad = VF_MIN(first_bad, cell);
        double point[3];
        if (first_bad == UINT32_MAX) {
            status = vf_slices_write(&v.slices, v.values);
            continue;
        }
        locate_cell(sim, &v, first_bad, point);
        status = VF_CASE_FAIL(sim->context, sim->problem, 0,
                              "the initial field is not finite at (%g, %g, %g) m", point[0],
                              point[1], point[2]);
    }
    return status;
}

vf_status vf_simulation_start(vf_simulation *sim, vf_device *device, vf_precision precision)
{
    VF_TRY(vf_progress(sim->context, -1, "linking the cells"));
    VF_TRY(vf_domain_build(sim->context, &sim->fluid, &sim->box, &sim->domain));
    VF_TRY(vf_simulation_find_walls(sim));
    VF_TRY(vf_solver_create(device, &sim->domain, precision, &sim->solver));
    vf_domain_free_tables(&sim->domain);
    VF_TRY(vf_solver_start(&sim->solver, &sim->scales.flow));
    VF_TRY(set_initial_field(sim));
    VF_TRY(vf_simulation_add_boundaries(sim));
    return vf_simulation_weigh(sim);
}

/* An instability spreads alike in all directions, so it began near the middle of its longest
 * row. */
vf_status vf_simulation_find_trouble(vf_simulation *sim, double point[3])
{
    struct trouble {
        double length, point[3];
    } worst = {0}, *all = NULL;
    vf_status status = VF_OK;
    for (visit v = {.slices.field = &sim->solver.populations}; visit_next(&v, &status);) {
        status = vf_slices_read(&v.slices, v.values);
        for (uint32_t cell = 0, length = 0; cell < v.slices.cells && status == VF_OK; cell++) {
            double s[VF_STATE_VALUES];
            vf_slices_state(&sim->solver, &v.slices, v.values, cell, s);
            length = hypot(hypot(s[0], s[1]), s[2]) < 0.9 * VF_RUNAWAY_SPEED ? 0 : length + 1;
            if (length > worst.length) {
                worst.length = length;
                locate_cell(sim, &v, cell - length / 2, worst.point);
            }
        }
    }
    VF_TRY(status);
    uint64_t ranks = 0;
    status = vf_comm_gather(sim->context, &worst, 1, sizeof worst, (void **)&all, &ranks);
    for (uint64_t rank = 0; status == VF_OK && rank < ranks; rank++)
        worst = rank == 0 || all[rank].length > worst.length ? all[rank] : worst;
    memcpy(point, worst.point, sizeof worst.point);
    free(all);
    return status;
}

void vf_simulation_stop(vf_simulation *sim)
{
    vf_solver_free(&sim->solver);
    free(sim->walls.list);
    sim->walls = (vf_walls){0};
    sim->temperature = NULL;
    vf_domain_free(&sim->domain);
    sim->domain = (vf_domain){0};
}

void vf_simulation_free(vf_simulation *sim)
{
    vf_simulation_stop(sim);
    for (int face = 0; face < VF_FACES; face++)
        free(sim->profiles[face]);
    vf_halo_index_free(&sim->crossings);
    vf_barriers_free(&sim->barriers);
    vf_part_free(&sim->fluid);
    vf_bodies_free(&sim->bodies);
}
