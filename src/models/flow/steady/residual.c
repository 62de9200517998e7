/* Measures the residual of a Stokes flow on its aggregates, and corrects its pressure. */
#include "models/flow/steady/residual.h"

#include "linear/conjugate_gradients.h"

/* The aggregates of a tight sandstone have about this many cells. */
#define CELLS_PER_AGGREGATE 25.0

enum { SLOT_PRESSURE = VF_TOTAL_COUNT, SLOT_VISCOUS, SLOT_ENERGY, SLOT_DRIFT, SLOTS };
enum { BUFFERS = 10 + VF_STATE_VALUES, VECTORS = BUFFERS - 2 + VF_STATE_VALUES };
/* On a GPU, this many threads share an aggregate. A batch has as many shares as there are
 * aggregates, so its sums take little memory, but no fewer than are worth a launch. */
enum { GPU_SHARES = 16, LEAST_BATCH = 1 << 13 };

/* The first three hold indices, and the rest a scalar for each aggregate. */
#define EVERY_BUFFER(residual)                                                                     \
    {                                                                                              \
        &(residual)->aggregate_of, &(residual)->members, &(residual)->starts,                      \
            &(residual)->volumes, &(residual)->depth_squares, &(residual)->moments[0],             \
            &(residual)->moments[1], &(residual)->moments[2], &(residual)->moments[3],             \
            &(residual)->mass_gains, &(residual)->viscous_terms, &(residual)->energies,            \
            &(residual)->drifts, &(residual)->pressures                                            \
    }

vf_status vf_residual_create(const vf_solver *solver, const vf_aggregates *aggregates,
                             const vf_hierarchy *hierarchy, vf_residual *residual)
{
    vf_device *device = solver->device;
    const vf_grouping *cells = &aggregates->cells;
    *residual = (vf_residual){0};
    VF_TRY(vf_multigrid_create(device, solver->precision, hierarchy, aggregates->network.leak,
                               &residual->multigrid));
    VF_TRY(vf_sums_create(device, solver->precision, &residual->sums));
    VF_TRY(vf_buffer_create(device, VF_ELEMENT_INDEX, solver->domain->padded_cells, cells->group_of,
                            &residual->aggregate_of));
    VF_TRY(vf_buffer_create(device, VF_ELEMENT_INDEX, solver->domain->cells, cells->members,
                            &residual->members));
    VF_TRY(vf_buffer_create(device, VF_ELEMENT_INDEX, cells->count + 1, cells->start,
                            &residual->starts));
    /* The spare aggregate of the padding follows the own ones, and nothing fills it
     * in `pressures`. */
    const vf_vector_space space = {device, solver->precision, cells->count,
                                   residual->multigrid.space.ghosts + 1};
    vf_buffer *buffers[BUFFERS] = EVERY_BUFFER(residual);
    for (int i = 3; i < BUFFERS; i++)
        VF_TRY(vf_vector_create(&space, buffers[i]));
    residual->shares = device->info.is_gpu ? GPU_SHARES : 1;
    const uint64_t batch = VF_MAX(cells->count / residual->shares + 1, LEAST_BATCH);
    for (int i = 0; i < VF_STATE_VALUES; i++)
        VF_TRY(vf_buffer_create(device, vf_element_scalar(solver->precision),
                                VF_MIN(batch, cells->count) * residual->shares, NULL,
                                &residual->share_sums[i]));
    VF_TRY(vf_vector_write(&space, aggregates->volume, &residual->volumes));
    return vf_vector_write(&space, aggregates->depth_squares, &residual->depth_squares);
}

void vf_residual_free(vf_residual *residual)
{
    vf_buffer *buffers[BUFFERS] = EVERY_BUFFER(residual);
    for (int i = 0; i < BUFFERS; i++)
        vf_buffer_free(buffers[i]);
    for (int i = 0; i < VF_STATE_VALUES; i++)
        vf_buffer_free(&residual->share_sums[i]);
    vf_sums_free(&residual->sums);
    vf_multigrid_free(&residual->multigrid);
}

uint64_t vf_residual_bytes(const vf_residual *residual)
{
    const vf_buffer *buffers[BUFFERS] = EVERY_BUFFER(residual);
    uint64_t bytes = vf_multigrid_bytes(&residual->multigrid) + vf_sums_bytes(&residual->sums);
    for (int i = 0; i < BUFFERS; i++)
        bytes += vf_buffer_bytes(buffers[i]);
    return bytes + VF_STATE_VALUES * vf_buffer_bytes(&residual->share_sums[0]);
}

double vf_residual_estimate_bytes(double cells, vf_precision precision)
{
    const double aggregates = cells / CELLS_PER_AGGREGATE;
    return 2 * cells * sizeof(uint32_t) + vf_multigrid_estimate_bytes(aggregates, precision) +
           aggregates * (VECTORS + VF_CG_VECTORS) * (double)vf_precision_bytes(precision);
}

static vf_status sum_shares(const vf_residual *residual, const vf_solver *solver, uint32_t first,
                            uint32_t count)
{
    const vf_buffer *sums = residual->share_sums;
    const vf_share_moments_arguments arguments = {
        vf_solver_state(solver), &residual->starts,
        &residual->members,      {&sums[0], &sums[1], &sums[2], &sums[3]},
        residual->shares,        first};
    vf_launch launch =
        VF_LAUNCH(VF_KERNEL_SHARE_MOMENTS, solver->precision, count * residual->shares, &arguments);
    launch.item_work = solver->domain->cells / residual->multigrid.space.owned / residual->shares;
    return vf_device_launch(solver->device, &launch);
}

static vf_status find_gains(const vf_residual *residual, const vf_solver *solver, uint32_t first,
                            uint32_t count)
{
    const vf_buffer *sums = residual->share_sums, *moments = residual->moments;
    const vf_residuals_arguments arguments = {
        {&sums[0], &sums[1], &sums[2], &sums[3]},
        residual->shares,
        first,
        .volumes = &residual->volumes,
        .depth_squares = &residual->depth_squares,
        .pressures = &residual->pressures,
        .density = residual->density,
        .moments = {&moments[0], &moments[1], &moments[2], &moments[3]},
        .mass_gains = &residual->mass_gains,
        .viscous_terms = &residual->viscous_terms,
        .energies = &residual->energies,
        .drifts = &residual->drifts,
        .drift_rate =
            1 / (solver->flow.viscosity * (double)VF_MAX(solver->steps - residual->step, 1))};
    const vf_launch launch = VF_LAUNCH(VF_KERNEL_RESIDUALS, solver->precision, count, &arguments);
    return vf_device_launch(solver->device, &launch);
}

vf_status vf_residual_begin(vf_residual *residual, const vf_solver *solver)
{
    const uint32_t aggregates = residual->multigrid.space.owned;
    const uint32_t batch = (uint32_t)residual->share_sums[0].count / residual->shares;
    for (uint32_t first = 0; first < aggregates; first += batch) {
        VF_TRY(sum_shares(residual, solver, first, VF_MIN(batch, aggregates - first)));
        VF_TRY(find_gains(residual, solver, first, VF_MIN(batch, aggregates - first)));
    }
    residual->density = 0;
    residual->step = solver->steps;
    return VF_OK;
}

/* A cycle B finds a share λ of each mode's pressure, from about a tenth to all of it. Two cycles
 * find λ (3 − 9λ/4), which is three times as much of the worst and never more than all. The terms
 * have been summed by now, so their vectors are free. */
static vf_status find_pressures(vf_residual *residual)
{
    vf_multigrid *multigrid = &residual->multigrid;
    const vf_buffer *first = &residual->energies, *inflow = &residual->drifts;
    VF_TRY(vf_multigrid_cycle(multigrid, &residual->mass_gains, first));
    VF_TRY(vf_multigrid_outflow(multigrid, first, inflow));
    VF_TRY(vf_vector_combine(&multigrid->space, 3, &residual->mass_gains, -2.25, inflow));
    return vf_multigrid_cycle(multigrid, inflow, &residual->pressures);
}

vf_status vf_residual_measure(vf_residual *residual, vf_solver *solver, vf_totals *totals,
                              vf_residual_norms *norms)
{
    vf_sums *sums = &residual->sums;
    const uint32_t count = residual->multigrid.space.owned;
    VF_TRY(vf_solver_survey_pair(solver));
    VF_TRY(vf_sums_total(sums, 0, VF_TOTAL_COUNT, solver->summing_items, &solver->totals, 0));
    VF_TRY(vf_residual_begin(residual, solver));
    VF_TRY(vf_sums_total(sums, SLOT_VISCOUS, 1, count, &residual->viscous_terms, 0));
    VF_TRY(vf_sums_total(sums, SLOT_ENERGY, 1, count, &residual->energies, 0));
    VF_TRY(vf_sums_total(sums, SLOT_DRIFT, 1, count, &residual->drifts, 0));
    VF_TRY(find_pressures(residual));
    VF_TRY(vf_sums_dot(sums, SLOT_PRESSURE, count, &residual->mass_gains, &residual->pressures));
    double values[SLOTS];
    VF_TRY(vf_sums_read(sums, SLOTS, values));
    *totals = vf_totals_of(values, 2);
    *norms = (vf_residual_norms){values[SLOT_PRESSURE], values[SLOT_VISCOUS], values[SLOT_ENERGY],
                                 values[SLOT_DRIFT]};
    return VF_OK;
}

vf_status vf_residual_refine(vf_residual *residual, vf_residual_norms *norms)
{
    vf_multigrid *multigrid = &residual->multigrid;
    vf_cg cg = {0};
    vf_cg_result result = {0};
    vf_status status = vf_cg_create(&multigrid->space, &cg);
    if (status == VF_OK)
        status = vf_cg_solve(&cg, vf_multigrid_matrix(multigrid),
                             vf_multigrid_preconditioner(multigrid), &residual->mass_gains, NULL,
                             (vf_cg_goal){.max_iterations = 8, .tolerance = 0.1}, &result);
    vf_cg_free(&cg);
    norms->pressure = result.energy;
    return status;
}

void vf_residual_correct(vf_residual *residual, vf_solver *solver, double density)
{
    residual->density = density;
    solver->correction = (vf_correction){&residual->aggregate_of, &residual->pressures, density};
}

vf_status vf_residual_correct_now(vf_residual *residual, vf_solver *solver, double density,
                                  double viscosity, double scale)
{
    VF_TRY(vf_solver_adjust(solver,
                            (vf_correction){&residual->aggregate_of, &residual->pressures, density},
                            viscosity, scale));
    return vf_residual_begin(residual, solver);
}
