/* Interpolates the velocity and pressure at points of a flow. */
#include "models/flow/simulation/probes.h"

#include "base/memory.h"
#include "models/scalar/transport.h"

#include <math.h>
#include <stdlib.h>

enum { SIDE = 4, BLOCK = SIDE * SIDE * SIDE, TERMS = 4 };
/* This regularises a slope that the cells leave undetermined, as across a flat case. */
#define RIDGE 1e-9
/* A point is away from walls if the weights of its fluid cells sum to 1 within this. */
#define SLACK 1e-6

static vf_status check_list(const vf_simulation *sim, const vf_case_probe *list, size_t count)
{
    const vf_grid *grid = &sim->bodies.grid;
    for (size_t i = 0; i < count; i++)
        for (int end = 0; end < 1 + (list[i].points > 1); end++)
            for (int axis = 0; axis < 3; axis++) {
                const double metres = (end ? list[i].to : list[i].from)[axis];
                const double cells = vf_grid_coordinate(grid, axis, metres) + 0.5;
                if (cells < -0.5 || cells > (double)grid->size[axis] + 0.5)
                    return VF_CASE_FAIL(sim->context, sim->problem, list[i].line,
                                        "%s is at %c = %g m, but the domain is from %g to %g m",
                                        list[i].name, 'x' + axis, metres, grid->origin[axis],
                                        grid->origin[axis] + vf_grid_length(grid, axis));
            }
    return VF_OK;
}

vf_status vf_probes_check(const vf_simulation *sim)
{
    VF_TRY(check_list(sim, sim->problem->probes, sim->problem->probe_count));
    return check_list(sim, sim->problem->profiles, sim->problem->profile_count);
}

/* Finds cell `number` of the block around a point, and its offset from the point. */
static void cell_near(const vf_grid *grid, const double point[3], int number, int64_t at[3],
                      double offset[3])
{
    for (int axis = 0; axis < 3; axis++, number /= SIDE) {
        const double coordinate = vf_grid_coordinate(grid, axis, point[axis]);
        at[axis] = (int64_t)floor(coordinate) - 1 + number % SIDE;
        offset[axis] = (double)at[axis] - coordinate;
    }
}

static vf_status create_sampler(vf_simulation *sim, vf_probes *probes)
{
    const vf_grid *grid = &sim->bodies.grid;
    VF_TRY(VF_ALLOCATE(sim->context, probes->voxels, probes->count * BLOCK, "the probes"));
    int64_t(*voxels)[3] = probes->voxels;
    for (uint64_t i = 0; i < probes->count * BLOCK; i++) {
        double offset[3];
        cell_near(grid, probes->points[i / BLOCK], (int)(i % BLOCK), voxels[i], offset);
        for (int axis = 0; axis < 3; axis++)
            if (sim->box.face[axis] == VF_FACE_PERIODIC)
                voxels[i][axis] = (voxels[i][axis] + SIDE * grid->size[axis]) % grid->size[axis];
    }
    return vf_sampler_create(&sim->solver, (const int64_t(*)[3])voxels, probes->count * BLOCK,
                             &probes->sampler);
}

vf_status vf_probes_create(vf_simulation *sim, const vf_case_probe *list, size_t count,
                           vf_probes *probes)
{
    *probes = (vf_probes){.sim = sim};
    for (size_t i = 0; i < count; i++)
        probes->count += (uint64_t)VF_MAX(list[i].points, 1);
    VF_TRY(VF_ALLOCATE(sim->context, probes->points, probes->count, "the probes"));
    VF_TRY(VF_ALLOCATE(sim->context, probes->samples, probes->count * BLOCK, "the probes"));
    double(*point)[3] = probes->points;
    for (size_t i = 0; i < count; i++)
        for (int64_t n = 0; n < VF_MAX(list[i].points, 1); n++, point++)
            for (int axis = 0; axis < 3; axis++)
                (*point)[axis] =
                    list[i].from[axis] + (n ? (list[i].to[axis] - list[i].from[axis]) * (double)n /
                                                  (double)(list[i].points - 1)
                                            : 0);
    return create_sampler(sim, probes);
}

void vf_probes_free(vf_probes *probes)
{
    vf_sampler_free(&probes->sampler);
    free(probes->points);
    free(probes->voxels);
    free(probes->samples);
    *probes = (vf_probes){0};
}

/* Returns the weight of trilinear interpolation, widened to `reach` cells. */
static double tent(const double offset[3], double reach)
{
    double weight = 1;
    for (int axis = 0; axis < 3; axis++)
        weight *= fmax(1 - fabs(offset[axis]) / reach, 0);
    return weight;
}

/* Makes a weighted linear least-squares fit to the fluid cells. Away from walls it equals trilinear
 * interpolation; near a wall it reaches twice as far, and extrapolates. */
static void fit(const vf_grid *grid, const double point[3], const vf_reading block[BLOCK],
                double value[VF_STATE_VALUES])
{
    double offsets[BLOCK][TERMS], covered = 0, near = 0,
                                  normal[TERMS][TERMS + VF_STATE_VALUES] = {0};
    for (int n = 0; n < BLOCK; n++) {
        int64_t at[3];
        cell_near(grid, point, n, at, offsets[n]);
        offsets[n][3] = 1;
        covered += block[n].is_fluid * tent(offsets[n], 1);
        near += block[n].is_fluid * tent(offsets[n], 1.5);
    }
    for (int n = 0; n < BLOCK; n++) {
        const double weight = block[n].is_fluid * tent(offsets[n], covered > 1 - SLACK ? 1 : 2);
        for (int i = 0; i < TERMS; i++)
            for (int j = 0; j < TERMS + VF_STATE_VALUES; j++)
                normal[i][j] += weight * offsets[n][i] *
                                (j < TERMS ? offsets[n][j] : block[n].state[j - TERMS]);
    }
    for (int pivot = 0; pivot < 3; pivot++) {
        normal[pivot][pivot] += RIDGE;
        for (int i = pivot + 1; i < TERMS; i++)
            for (int j = TERMS + VF_STATE_VALUES - 1; j > pivot; j--)
                normal[i][j] -= normal[i][pivot] / normal[pivot][pivot] * normal[pivot][j];
    }
    for (int i = 0; i < VF_STATE_VALUES; i++)
        value[i] = near > 0 ? normal[3][TERMS + i] / normal[3][3] : NAN;
}

vf_status vf_probes_read(const vf_probes *probes, double (*values)[VF_STATE_VALUES])
{
    if (probes->count == 0)
        return VF_OK;
    const vf_scales *scales = &probes->sim->scales;
    VF_TRY(vf_sampler_read(&probes->sampler, probes->samples));
    for (uint64_t i = 0; i < probes->count; i++) {
        double *value = values[i];
        fit(&probes->sim->bodies.grid, probes->points[i], probes->samples + i * BLOCK, value);
        for (int axis = 0; axis < 3; axis++)
            value[axis] *= scales->velocity;
        value[VF_STATE_DENSITY] = vf_scales_pascals(scales, value[VF_STATE_DENSITY]);
    }
    return VF_OK;
}

vf_status vf_probes_read_temperatures(const vf_probes *probes, double *temperatures)
{
    const vf_simulation *sim = probes->sim;
    if (probes->count == 0 || !sim->temperature)
        return VF_OK;
    VF_TRY(vf_scalar_sample(sim->temperature, (const int64_t(*)[3])probes->voxels,
                            probes->count * BLOCK, probes->samples));
    for (uint64_t i = 0; i < probes->count; i++) {
        double value[VF_STATE_VALUES];
        fit(&sim->bodies.grid, probes->points[i], probes->samples + i * BLOCK, value);
        temperatures[i] = sim->problem->heat.initial + value[0];
    }
    return VF_OK;
}
