/* Holds a medium on a device, and queues its operators. */
#include "models/scalar/conductor.h"

#include "fields/slices.h"

#include <stdlib.h>

/* The sweeps of Jacobi's method form Chebyshev's polynomial for its eigenvalues from this one up to
 * 2. The aggregates see to those below. */
#define LEAST_SMOOTHED 0.3
enum { SWEEPS = 2 };
/* A potential that is constant in each aggregate makes the network too stiff. */
#define OVER_CORRECTION 2.5
#define CELLS_PER_AGGREGATE 20.0
enum { UNDRIVEN = 3, VECTORS = 2 + VF_CG_VECTORS, OWN_BUFFERS = 6 };

#define EVERY_BUFFER(c)                                                                            \
    {                                                                                              \
        &(c)->resistivity, &(c)->aggregate_of, &(c)->starts, &(c)->members, &(c)->coarse_inflow,   \
            &(c)->coarse_potential                                                                 \
    }

static vf_status refresh_ghosts(vf_conductor *c, const vf_buffer *vector, vf_status status)
{
    return vf_halo_refresh_ghosts(&c->potential.halo, vector, c->cg.space.owned, status);
}

static vf_status load_resistivity(vf_conductor *c, const vf_medium *medium)
{
    const vf_vector_space *space = &c->cg.space;
    vf_context *context = space->device->context;
    if (!medium->labels)
        return vf_buffer_create(space->device, vf_element_scalar(space->precision), 0, NULL,
                                &c->resistivity);
    VF_TRY(vf_vector_create(space, &c->resistivity));
    VF_TRY(vf_cells_write_by_label(&c->resistivity, space->owned, medium->labels,
                                   medium->resistivity));
    VF_TRY(vf_comm_check(context));
    return refresh_ghosts(c, &c->resistivity, VF_OK);
}

/* The padding's aggregate follows the own ones, and its potential stays 0. */
static vf_status load_aggregates(vf_conductor *c, const vf_medium *medium)
{
    vf_device *device = c->cg.space.device;
    const vf_grouping *groups = &medium->aggregates;
    const vf_vector_space coarse = {device, c->cg.space.precision, groups->count, .ghosts = 1};
    VF_TRY(vf_buffer_create(device, VF_ELEMENT_INDEX, c->cg.space.owned, groups->group_of,
                            &c->aggregate_of));
    VF_TRY(
        vf_buffer_create(device, VF_ELEMENT_INDEX, groups->count + 1, groups->start, &c->starts));
    VF_TRY(vf_buffer_create(device, VF_ELEMENT_INDEX, medium->domain.cells, groups->members,
                            &c->members));
    VF_TRY(vf_vector_create(&coarse, &c->coarse_inflow));
    VF_TRY(vf_vector_create(&coarse, &c->coarse_potential));
    return vf_multigrid_create(device, coarse.precision, &medium->hierarchy, medium->leak,
                               &c->multigrid);
}

vf_status vf_conductor_create(vf_device *device, vf_precision precision, const vf_medium *medium,
                              int axis, vf_conductor *conductor)
{
    vf_conductor *c = conductor;
    const vf_domain *domain = &medium->domain;
    *c = (vf_conductor){.axis = axis};
    VF_TRY(vf_stencil_create(device, &medium->table, &c->stencil));
    VF_TRY(vf_cell_field_create_scalar(device, domain, precision, "the potential", &c->potential));
    VF_TRY(vf_cell_field_create_scalar(device, domain, precision, "the flux", &c->spare));
    VF_TRY(vf_buffer_fill(&c->potential.buffers[0], 0));
    const uint32_t ghosts = (uint32_t)c->potential.halo.routes.received;
    VF_TRY(
        vf_cg_create(&(vf_vector_space){device, precision, domain->padded_cells, ghosts}, &c->cg));
    VF_TRY(load_resistivity(c, medium));
    return load_aggregates(c, medium);
}

void vf_conductor_free(vf_conductor *conductor)
{
    vf_buffer *buffers[OWN_BUFFERS] = EVERY_BUFFER(conductor);
    for (int i = 0; i < OWN_BUFFERS; i++)
        vf_buffer_free(buffers[i]);
    vf_stencil_free(&conductor->stencil);
    vf_cell_field_free(&conductor->potential);
    vf_cell_field_free(&conductor->spare);
    vf_cg_free(&conductor->cg);
    vf_multigrid_free(&conductor->multigrid);
}

uint64_t vf_conductor_bytes(const vf_conductor *conductor)
{
    const vf_conductor *c = conductor;
    const vf_buffer *buffers[OWN_BUFFERS] = EVERY_BUFFER(c);
    uint64_t bytes = vf_stencil_bytes(&c->stencil) + vf_cell_field_bytes(&c->potential) +
                     vf_cell_field_bytes(&c->spare) + vf_multigrid_bytes(&c->multigrid) +
                     VF_CG_VECTORS * vf_buffer_bytes(&c->cg.residual) + vf_sums_bytes(&c->cg.sums);
    for (int i = 0; i < OWN_BUFFERS; i++)
        bytes += vf_buffer_bytes(buffers[i]);
    return bytes;
}

/* Besides its scalars, a cell has two words of codes, about one of bases and far neighbours, and
 * two that tie it to its aggregate. */
double vf_conductor_estimate_bytes(double cells, vf_precision precision, bool has_phases)
{
    const double scalars = (VECTORS + has_phases) * (double)vf_precision_bytes(precision);
    return cells * (scalars + 5 * sizeof(uint32_t)) +
           vf_multigrid_estimate_bytes(cells / CELLS_PER_AGGREGATE, precision);
}

/* The functions that take a status pass it on. After a failure they only trade messages, as the
 * other ranks expect. */
#define QUEUE(c, kernel, items, status, ...)                                                       \
    ((status) == VF_OK                                                                             \
         ? vf_vector_launch(&(c)->cg.space,                                                        \
                            VF_LAUNCH(kernel, (c)->cg.space.precision, items, __VA_ARGS__))        \
         : (status))

static vf_conduction_arguments conduction_of(const vf_conductor *c, int axis,
                                             const vf_buffer *potential, const vf_buffer *result)
{
    return (vf_conduction_arguments){vf_stencil_of(&c->stencil),
                                     &c->resistivity,
                                     c->resistivity.count > 0,
                                     potential,
                                     result,
                                     (uint32_t)axis};
}

static vf_status find_outflow(vf_conductor *c, int axis, const vf_buffer *x, const vf_buffer *y)
{
    const vf_conduction_arguments arguments = conduction_of(c, axis, x, y);
    VF_TRY(vf_comm_check(c->cg.space.device->context));
    const vf_status status = refresh_ghosts(c, x, VF_OK);
    return QUEUE(c, VF_KERNEL_CONDUCTION_OUTFLOW, c->cg.space.owned, status, &arguments);
}

static vf_status apply_matrix(void *self, const vf_buffer *x, const vf_buffer *y)
{
    return find_outflow(self, UNDRIVEN, x, y);
}

vf_status vf_conductor_find_residual(vf_conductor *conductor)
{
    const vf_buffer *residual = &conductor->cg.residual;
    VF_TRY(find_outflow(conductor, conductor->axis, &conductor->potential.buffers[0], residual));
    return vf_vector_combine(&conductor->cg.space, -1, residual, 0, residual);
}

/* A cycle's guess passes back and forth between two vectors. */
typedef struct {
    vf_conductor *conductor;
    const vf_buffer *inflow, *guess, *other;
} cycle;

/* Queues a kernel that reads the guess and writes the other vector. */
static vf_status balance(const cycle *y, vf_kernel kernel, double weight, vf_status status)
{
    vf_conductor *c = y->conductor;
    const vf_smoothing_arguments arguments = {conduction_of(c, UNDRIVEN, y->guess, y->other),
                                              y->inflow, weight};
    if (kernel != VF_KERNEL_CONDUCTION_RELAX_FROM_ZERO)
        status = refresh_ghosts(c, y->guess, status);
    return QUEUE(c, kernel, c->cg.space.owned, status, &arguments);
}

static vf_status smooth(cycle *y, bool is_from_zero, vf_status status)
{
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        const double place = (1 + cos(M_PI * (sweep + 0.5) / SWEEPS)) / 2;
        const vf_kernel kernel = is_from_zero && sweep == 0 ? VF_KERNEL_CONDUCTION_RELAX_FROM_ZERO
                                                            : VF_KERNEL_CONDUCTION_RELAX;
        status = balance(y, kernel, 1 / (LEAST_SMOOTHED + (2 - LEAST_SMOOTHED) * place), status);
        *y = (cycle){y->conductor, y->inflow, .guess = y->other, .other = y->guess};
    }
    return status;
}

/* The same polynomial comes before and after the correction, so the cycle is symmetric. It is
 * positive for any over-correction, since no eigenvalue of the polynomial exceeds 1 in size. */
static vf_status apply_cycle(void *self, const vf_buffer *inflow, const vf_buffer *potential)
{
    vf_conductor *c = self;
    cycle y = {c, inflow, potential, &c->spare.buffers[0]};
    VF_TRY(vf_comm_check(c->cg.space.device->context));
    vf_status status = balance(&y, VF_KERNEL_CONDUCTION_IMBALANCE, 0, smooth(&y, true, VF_OK));
    VF_TRY(QUEUE(c, VF_KERNEL_GROUP_SUM, c->multigrid.space.owned, status,
                 &(vf_grouped_arguments){&c->starts, &c->members, y.other, &c->coarse_inflow}));
    status = vf_multigrid_cycle(&c->multigrid, &c->coarse_inflow, &c->coarse_potential);
    VF_TRY(QUEUE(c, VF_KERNEL_PROLONGATION, c->cg.space.owned, status,
                 &(vf_prolongation_arguments){&c->aggregate_of, &c->coarse_potential, y.guess,
                                              OVER_CORRECTION}));
    VF_TRY(vf_comm_check(c->cg.space.device->context));
    return smooth(&y, false, VF_OK);
}

vf_operator vf_conductor_matrix(vf_conductor *conductor)
{
    return (vf_operator){apply_matrix, conductor};
}

vf_operator vf_conductor_preconditioner(vf_conductor *conductor)
{
    return (vf_operator){apply_cycle, conductor};
}

static vf_status measure(vf_conductor *c, int component)
{
    const vf_measuring_arguments arguments = {
        conduction_of(c, c->axis, &c->potential.buffers[0], &c->spare.buffers[0]),
        (uint32_t)component};
    VF_TRY(vf_comm_check(c->cg.space.device->context));
    const vf_status status = refresh_ghosts(c, &c->potential.buffers[0], VF_OK);
    return QUEUE(c, VF_KERNEL_CONDUCTION_MEASURE, c->cg.space.owned, status, &arguments);
}

vf_status vf_conductor_total(vf_conductor *conductor, int component, double *total)
{
    vf_cg *cg = &conductor->cg;
    VF_TRY(measure(conductor, component));
    VF_TRY(vf_sums_total(&cg->sums, 0, 1, cg->space.owned, &conductor->spare.buffers[0], 0));
    return vf_sums_read(&cg->sums, 1, total);
}

/* Reads a field into one component of each cell's vector, or for 3 into its scalar. */
static vf_status read_component(const vf_cell_field *source, int component, double scale,
                                vf_field_cell *cells)
{
    char *values = NULL;
    vf_status status = vf_slices_allocate(source, &values);
    for (vf_slices slices = {.field = source}; status == VF_OK && vf_slices_next(&slices);
         cells += slices.cells) {
        status = vf_slices_read(&slices, values);
#pragma omp parallel for num_threads(source->device->context->threads)
        for (uint32_t i = 0; i < slices.cells; i++)
            *(component < 3 ? &cells[i].velocity[component] : &cells[i].pressure) =
                (float)(scale * vf_value_get(source->precision, values, i));
    }
    free(values);
    return status;
}

static void add_uniform_fall(const vf_context *context, int axis, const vf_field *field)
{
    const vf_mask *mask = &field->flowing.mask;
    const double length = (double)field->flowing.whole[axis];
#pragma omp parallel for num_threads(context->threads)
    for (int64_t word = 0; word < vf_mask_words(mask->size); word++) {
        const int64_t row = word / mask->row_words;
        vf_field_cell *cell = field->cells + field->numbers.before[word];
        for (uint64_t bits = mask->bits[word]; bits; bits &= bits - 1, cell++) {
            const int64_t at[3] = {word % mask->row_words * 64 + __builtin_ctzll(bits),
                                   row % mask->size[1],
                                   field->flowing.own.begin[2] + row / mask->size[1]};
            cell->pressure += (float)(1 - ((double)at[axis] + 0.5) / length);
        }
    }
}

vf_status vf_conductor_take_field(vf_conductor *conductor, const vf_part *all, double flux_scale,
                                  vf_field *field)
{
    vf_context *context = conductor->cg.space.device->context;
    const vf_domain *domain = conductor->potential.domain;
    const double length = (double)domain->pores->whole[conductor->axis];
    VF_TRY(vf_field_begin(context, domain, all, field));
    for (int component = 0; component < 3; component++) {
        VF_TRY(measure(conductor, component));
        VF_TRY(read_component(&conductor->spare, component, flux_scale, field->cells));
    }
    VF_TRY(read_component(&conductor->potential, 3, 1 / length, field->cells));
    VF_TRY(vf_field_finish(context, domain, field));
    add_uniform_fall(context, conductor->axis, field);
    return VF_OK;
}
