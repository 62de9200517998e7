/* Checks a device's sums, multigrid and conjugate gradients. */
#include "diagnostics/linear_check.h"

#include "base/memory.h"
#include "base/random.h"
#include "diagnostics/comparison.h"
#include "domain/aggregates.h"
#include "linear/conjugate_gradients.h"
#include "linear/multigrid.h"

#include <stdlib.h>

/* A range takes two passes, and ends within a row of its last block. */
enum { RANGES = 2, RANGE_TERMS = 20011, TERMS = RANGES * RANGE_TERMS + 1, SLOTS = RANGES + 2 };

static vf_status run_sums(vf_sums *sums, const vf_buffer *terms, double *values, double *error)
{
    double wanted[SLOTS] = {0}, found[SLOTS];
    uint64_t random = 5;
    for (int i = 0; i < TERMS; i++) {
        const double value = values[i] = (double)(vf_random_bits(&random) % 13) - 5;
        wanted[0] += value * value;
        wanted[1] += value * value * value;
        if (i > 0)
            wanted[2 + (i - 1) / RANGE_TERMS] += value;
    }
    VF_TRY(vf_buffer_write_values(terms, values));
    VF_TRY(vf_sums_dot(sums, 0, TERMS, terms, terms));
    VF_TRY(vf_sums_weighted_dot(sums, 1, TERMS, terms, terms, terms));
    VF_TRY(vf_sums_total(sums, 2, RANGES, RANGE_TERMS, terms, 1));
    VF_TRY(vf_sums_read(sums, SLOTS, found));
    for (int slot = 0; slot < SLOTS; slot++)
        *error = vf_error_worse(*error, fabs(found[slot] / wanted[slot] - 1));
    return VF_OK;
}

vf_status vf_check_sums(vf_device *device, vf_precision precision, double *error)
{
    vf_sums sums;
    vf_buffer terms = {0};
    double *values = NULL;
    vf_status status = vf_sums_create(device, precision, &sums);
    if (status == VF_OK)
        status = VF_ALLOCATE(device->context, values, TERMS, "the self-test");
    if (status == VF_OK)
        status = vf_buffer_create(device, vf_element_scalar(precision), TERMS, NULL, &terms);
    if (status == VF_OK)
        status = run_sums(&sums, &terms, values, error);
    vf_buffer_free(&terms);
    vf_sums_free(&sums);
    free(values);
    return status;
}

typedef struct {
    vf_part pores;
    vf_domain domain;
    vf_aggregates aggregates;
    vf_hierarchy hierarchy;
    vf_device reference;
    float *solution;
    /* Each pair has the device's first, and then the reference's, which is in f64. */
    vf_multigrid multigrids[2];
    vf_buffer inflows[2], pressures[2];
    double *values[2];
    vf_cg cg;
} trial;

static void trial_free(trial *t)
{
    vf_cg_free(&t->cg);
    for (int i = 0; i < 2; i++) {
        vf_buffer_free(&t->inflows[i]);
        vf_buffer_free(&t->pressures[i]);
        vf_multigrid_free(&t->multigrids[i]);
        free(t->values[i]);
    }
    free(t->solution);
    vf_device_close(&t->reference);
    vf_hierarchy_free(&t->hierarchy);
    vf_aggregates_free(&t->aggregates);
    vf_domain_free(&t->domain);
    vf_part_free(&t->pores);
}

/* A quarter of the voxels are pores, which makes enough aggregates for three levels. */
static vf_status make_network(vf_context *context, trial *t)
{
    const vf_box box = {{VF_FACE_MIRROR, VF_FACE_WALL, VF_FACE_PERIODIC}, .loops_back = true};
    uint64_t random = 9;
    VF_TRY(vf_part_create(context, (int64_t[]){64, 24, 24}, NULL, &t->pores));
    for (int64_t word = 0; word < vf_mask_words(t->pores.whole); word++) {
        const uint64_t half = vf_random_bits(&random);
        t->pores.mask.bits[word] = half & vf_random_bits(&random);
    }
    VF_TRY(vf_domain_build(context, &t->pores, &box, &t->domain));
    VF_TRY(vf_aggregates_build(context, &t->domain, &t->aggregates));
    vf_network *network = &t->aggregates.network;
    VF_TRY(vf_hierarchy_build(context, network, &t->hierarchy));
    VF_TRY(VF_ALLOCATE(context, t->solution, network->nodes + network->border.routes.received,
                       "the self-test"));
    for (uint32_t node = 0; node < network->nodes; node++)
        t->solution[node] = (float)(vf_random_bits(&random) % 256);
    vf_border_refresh(context, &network->border, network->nodes, t->solution);
    return VF_OK;
}

/* Sets the inflow that the solution balances, and returns the energy. */
static double find_inflow(const trial *t, double *inflow)
{
    const vf_network *network = &t->aggregates.network;
    double energy = 0;
    for (uint32_t node = 0; node < network->nodes; node++) {
        const double here = t->solution[node];
        inflow[node] = network->leak[node] * here;
        VF_EACH_EDGE(edge, network, node)
            inflow[node] += edge->conductance * (here - t->solution[edge->node]);
        energy += here * inflow[node];
    }
    return energy;
}

static vf_status run_cycle(trial *t, int i, vf_device *device, vf_precision precision,
                           double *energy)
{
    const vf_network *network = &t->aggregates.network;
    vf_multigrid *multigrid = &t->multigrids[i];
    VF_TRY(vf_multigrid_create(device, precision, &t->hierarchy, network->leak, multigrid));
    VF_TRY(vf_vector_create(&multigrid->space, &t->inflows[i]));
    VF_TRY(vf_vector_create(&multigrid->space, &t->pressures[i]));
    VF_TRY(VF_ALLOCATE(device->context, t->values[i], t->inflows[i].count, "the self-test"));
    *energy = find_inflow(t, t->values[i]);
    VF_TRY(vf_buffer_write_values(&t->inflows[i], t->values[i]));
    VF_TRY(vf_multigrid_cycle(multigrid, &t->inflows[i], &t->pressures[i]));
    return vf_buffer_read_values(&t->pressures[i], 0, network->nodes, t->values[i]);
}

static vf_status run_multigrid(trial *t, vf_device *device, vf_precision precision, double *error)
{
    double energy = 0;
    VF_TRY(vf_reference_open(device->context, &t->reference));
    VF_TRY(make_network(device->context, t));
    VF_TRY(run_cycle(t, 0, device, precision, &energy));
    VF_TRY(run_cycle(t, 1, &t->reference, VF_PRECISION_F64, &energy));
    vf_multigrid *multigrid = &t->multigrids[0];
    for (uint32_t node = 0; node < multigrid->space.owned; node++)
        *error = vf_error_worse(*error, fabs(t->values[0][node] - t->values[1][node]) / 256);

    const vf_cg_goal goal = {100, precision == VF_PRECISION_F64 ? 1e-8 : 1e-4};
    vf_cg_result result;
    VF_TRY(vf_cg_create(&multigrid->space, &t->cg));
    VF_TRY(vf_cg_solve(&t->cg, vf_multigrid_matrix(multigrid),
                       vf_multigrid_preconditioner(multigrid), &t->inflows[0], NULL, goal,
                       &result));
    *error = vf_error_worse(*error, fabs(result.energy / energy - 1));
    return VF_OK;
}

vf_status vf_check_multigrid(vf_device *device, vf_precision precision, double *error)
{
    trial t = {0};
    const vf_status status = run_multigrid(&t, device, precision, error);
    trial_free(&t);
    return status;
}
