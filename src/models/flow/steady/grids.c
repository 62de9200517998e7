/* Chooses, builds and loads the grids of a steady solve. */
#include "models/flow/steady/grids.h"

#include "base/memory.h"
#include "domain/connectivity.h"
#include "image/binning.h"

#include <stdlib.h>

/* A grid is not worth binning if it has fewer cells, or a shorter side, or if its hydraulic radius
 * is fewer cells: binning would then close its throats. */
#define LEAST_CELLS 32768
enum { LEAST_SIDE = 8 };
#define LEAST_RADIUS 1.7
/* Nor is it, if binning cuts off more than this share of the pores. */
#define MOST_LOST 0.05
/* The faces of the box are left out of the depths if they are less than this share of the walls.
 * The network is then the same for every axis. */
#define MINOR_FACES 0.05

static void grid_free(vf_grid *grid)
{
    vf_residual_free(&grid->residual);
    vf_solver_free(&grid->solver);
    vf_hierarchy_free(&grid->hierarchy);
    vf_aggregates_free(&grid->aggregates);
    vf_drag_free(&grid->drag);
    vf_domain_free(&grid->domain);
    vf_part_free(&grid->pores);
    *grid = (vf_grid){0};
}

void vf_grid_unload(vf_grid *grid, bool may_return)
{
    if (may_return && grid->suits_every_axis)
        vf_solver_drop_populations(&grid->solver);
    else
        grid_free(grid);
}

void vf_grids_free(vf_grids *grids)
{
    for (int level = 0; level < VF_MAX_GRIDS; level++)
        grid_free(&grids->levels[level]);
    grids->count = 0;
}

uint64_t vf_grids_bytes(const vf_grids *grids)
{
    uint64_t bytes = 0;
    for (const vf_grid *grid = grids->levels; grid < grids->levels + VF_MAX_GRIDS; grid++)
        if (grid->solver.device)
            bytes += grid->solver.device_bytes + vf_residual_bytes(&grid->residual);
    return bytes;
}

double vf_grid_radius(const vf_grid *grid)
{
    return grid->drag.of_cell ? 2 * grid->drag.mean_reach
                              : grid->domain.all_cells / grid->domain.wall_area;
}

static bool has_minor_faces(const vf_domain *domain)
{
    double area = 0;
    for (int axis = 0; axis < 3; axis++)
        if (domain->pores->whole[axis] > 1)
            area += 2 * domain->all_cells / (double)domain->pores->whole[axis];
    return area < MINOR_FACES * domain->wall_area;
}

/* Takes over `pores`. Whether a grid is built or turned, it comes out the same. */
static vf_status prepare_grid(vf_context *context, const vf_grid_plan *plan, vf_part *pores,
                              vf_grid *grid)
{
    bool is_same = false;
    if (grid->solver.device && grid->solver.precision == plan->precision &&
        vf_domain_can_turn(&grid->domain, &plan->box))
        VF_TRY(vf_part_compare(context, pores, &grid->pores, &is_same));
    if (is_same)
        VF_TRY(vf_domain_turn(context, &grid->domain, &plan->box));
    if (is_same && has_minor_faces(&grid->domain))
        return VF_OK;
    grid_free(grid);
    grid->pores = *pores;
    *pores = (vf_part){0};
    VF_TRY(vf_progress(context, -1, "%c: linking cells", 'x' + plan->axis));
    VF_TRY(vf_domain_build(context, &grid->pores, &plan->box, &grid->domain));
    const bool is_open = has_minor_faces(&grid->domain);
    grid->suits_every_axis = is_open && vf_domain_can_turn(&grid->domain, &plan->box);
    VF_TRY(vf_progress(context, -1, "%c: building the pore network", 'x' + plan->axis));
    if (plan->resistances)
        VF_TRY(vf_drag_create(context, &grid->domain, plan->flowing, plan->refine, plan->labels,
                              plan->resistances, &grid->drag));
    VF_TRY(vf_aggregates_build_for_turns(context, &grid->domain, is_open ? 7 : 0,
                                         plan->resistances ? &grid->drag : NULL,
                                         &grid->aggregates));
    return vf_hierarchy_build(context, &grid->aggregates.network, &grid->hierarchy);
}

static bool is_worth_binning(const vf_domain *domain)
{
    for (int axis = 0; axis < 3; axis++)
        if (domain->pores->whole[axis] > 1 && domain->pores->whole[axis] < LEAST_SIDE)
            return false;
    return domain->all_cells >= LEAST_CELLS &&
           domain->all_cells >= LEAST_RADIUS * domain->wall_area;
}

/* Finds the pores of the next coarser grid, and whether they are still like the finer one's. Where
 * binning erases thin walls or small grains, it may even leave no wall at all. */
static vf_status bin_pores(vf_context *context, const vf_grid_plan *plan, const vf_part *finer,
                           vf_part *coarser, bool *is_alike)
{
    vf_part binned = {0};
    double all = 0, connected = 0;
    vf_status status = vf_part_bin(context, finer, &binned);
    if (status == VF_OK)
        status = vf_part_count(context, &binned, &all);
    if (status == VF_OK)
        status = vf_connectivity_select(context, &binned, &plan->box, plan->axis,
                                        VF_CONTACT_FACES_AND_EDGES, coarser);
    vf_part_free(&binned);
    VF_TRY(status);
    VF_TRY(vf_part_count(context, coarser, &connected));
    *is_alike = connected > (1 - MOST_LOST) * all && connected < vf_voxel_count(coarser->whole);
    return VF_OK;
}

/* Binning halves the hydraulic radius, unless it has erased walls. */
static bool keeps_its_walls(const vf_domain *coarser, const vf_domain *finer)
{
    return coarser->all_cells / coarser->wall_area < 0.75 * finer->all_cells / finer->wall_area;
}

static vf_status prepare_levels(vf_context *context, const vf_grid_plan *plan, vf_part *pores,
                                vf_grids *grids)
{
    VF_TRY(vf_part_refine(context, plan->flowing, plan->refine, pores));
    for (vf_grid *grid = grids->levels;; grid++) {
        bool is_alike = false;
        VF_TRY(prepare_grid(context, plan, pores, grid));
        vf_part_free(pores);
        if (grid > grids->levels && !keeps_its_walls(&grid->domain, &grid[-1].domain))
            return VF_OK;
        if (++grids->count < plan->most_grids && !plan->resistances &&
            is_worth_binning(&grid->domain))
            VF_TRY(bin_pores(context, plan, &grid->pores, pores, &is_alike));
        if (!is_alike)
            return VF_OK;
    }
}

vf_status vf_grids_prepare(vf_context *context, const vf_grid_plan *plan, vf_grids *grids)
{
    vf_part pores = {0};
    grids->count = 0;
    const vf_status status = prepare_levels(context, plan, &pores, grids);
    vf_part_free(&pores);
    for (int level = grids->count; level < VF_MAX_GRIDS; level++)
        grid_free(&grids->levels[level]);
    return status;
}

static vf_status turn(vf_context *context, vf_grid *grid)
{
    float *leak = NULL;
    VF_TRY(vf_solver_turn(&grid->solver));
    VF_TRY(VF_ALLOCATE(context, leak, grid->aggregates.cells.count, "the pore network"));
    vf_status status = vf_aggregates_find_leaks(context, &grid->domain, &grid->aggregates, leak);
    if (status == VF_OK)
        status = vf_multigrid_set_leaks(&grid->residual.multigrid, leak);
    free(leak);
    return status;
}

vf_status vf_grid_load(vf_device *device, vf_precision precision, vf_grid *grid)
{
    if (grid->solver.device)
        return turn(device->context, grid);
    VF_TRY(vf_solver_create(device, &grid->domain, precision, &grid->solver));
    VF_TRY(grid->drag.of_cell ? vf_solver_add_drag(&grid->solver, &grid->drag) : VF_OK);
    VF_TRY(vf_residual_create(&grid->solver, &grid->aggregates, &grid->hierarchy, &grid->residual));
    vf_hierarchy_free(&grid->hierarchy);
    vf_aggregates_free_tables(&grid->aggregates);
    vf_domain_free_tables(&grid->domain);
    return VF_OK;
}
