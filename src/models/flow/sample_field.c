/* Gathers the velocity and pressure of a flow on the host. */
#define VF_F64
#include "models/flow/sample_field.h"

#include "base/memory.h"
#include "physics/moments.h"

#include <stdlib.h>
#include <string.h>

void vf_slices_state(const vf_solver *solver, const vf_slices *slices, const void *values,
                     uint64_t cell, double state[VF_STATE_VALUES])
{
    double f[VF_Q] = {0};
    for (int i = 0; i < slices->field->values; i++)
        f[i] = vf_value_get(slices->field->precision, values, (uint64_t)i * slices->cells + cell);
    if (slices->field->layout == VF_FIELD_POPULATIONS)
        vf_state_of(f, solver->flow.force, state);
    else
        memcpy(state, f, VF_STATE_VALUES * sizeof *state);
}

static vf_field_cell measure_cell(const vf_solver *solver, const vf_slices *slices,
                                  const void *values, uint64_t cell, const int64_t at[3],
                                  vf_field_scale scale)
{
    double state[VF_STATE_VALUES], head = 0;
    vf_slices_state(solver, slices, values, cell, state);
    if (solver->drag) { /* The state lacks half of the drag, which vf_fluid_with_drag() includes. */
        int64_t place[3];
        for (int axis = 0; axis < 3; axis++)
            place[axis] =
                slices->extent.begin[axis] - solver->domain->pores->own.begin[axis] + at[axis];
        const double resistance =
            vf_drag_resistance(solver->drag, vf_cells_at(&solver->domain->numbers, place));
        scale.velocity /= 1 + solver->flow.viscosity * resistance / 2;
    }
    if (scale.axis >= 0)
        head = solver->flow.force[scale.axis] *
               ((double)(solver->domain->pores->whole[scale.axis] -
                         slices->extent.begin[scale.axis] - at[scale.axis]) -
                0.5);
    vf_field_cell out = {
        .pressure = (float)(scale.datum + scale.pressure * (state[VF_STATE_DENSITY] / 3 + head))};
    for (int axis = 0; axis < 3; axis++)
        out.velocity[axis] = (float)(scale.velocity * state[axis]);
    return out;
}

static vf_field_cell mean_of(vf_field_cell a, vf_field_cell b)
{
    for (int axis = 0; axis < 3; axis++)
        a.velocity[axis] = (a.velocity[axis] + b.velocity[axis]) / 2;
    a.pressure = (a.pressure + b.pressure) / 2;
    return a;
}

/* `values` has room for those of the slices. With `averages`, each cell becomes the mean of what it
 * held and what is measured. */
static vf_status measure_slices(const vf_solver *solver, const vf_slices *slices,
                                vf_field_scale scale, bool averages, void *values,
                                vf_field_cell *cells)
{
    vf_context *context = solver->device->context;
    const vf_mask *mask = &slices->pores;
    vf_numbering numbers = {0};
    vf_status status = vf_slices_read(slices, values);
    if (status == VF_OK)
        status = vf_numbering_create(context, mask, &numbers);
    const int64_t words = status == VF_OK ? vf_mask_words(mask->size) : 0;
#pragma omp parallel for num_threads(context->threads)
    for (int64_t word = 0; word < words; word++) {
        const int64_t row = word / mask->row_words;
        uint32_t cell = numbers.before[word];
        for (uint64_t bits = mask->bits[word]; bits; bits &= bits - 1, cell++) {
            const int64_t at[3] = {word % mask->row_words * 64 + __builtin_ctzll(bits),
                                   row % mask->size[1], row / mask->size[1]};
            const vf_field_cell measured = measure_cell(solver, slices, values, cell, at, scale);
            cells[cell] = averages ? mean_of(cells[cell], measured) : measured;
        }
    }
    vf_numbering_free(&numbers);
    return status;
}

static vf_status measure_cells(const vf_solver *solver, vf_field_scale scale, bool averages,
                               vf_field_cell *cells)
{
    const vf_cell_field *source =
        scale.contents == VF_CONTENTS_MEANS ? &solver->means : &solver->populations;
    char *values = NULL;
    vf_status status = vf_slices_allocate(source, &values);
    for (vf_slices slices = {.field = source}; status == VF_OK && vf_slices_next(&slices);
         cells += slices.cells)
        status = measure_slices(solver, &slices, scale, averages, values, cells);
    free(values);
    return status;
}

vf_status vf_field_take(vf_solver *solver, const vf_part *pores, vf_field_scale scale,
                        vf_field *field)
{
    vf_context *context = solver->device->context;
    VF_TRY(vf_field_begin(context, solver->domain, pores, field));
    VF_TRY(measure_cells(solver, scale, false, field->cells));
    if (scale.contents == VF_CONTENTS_TWO_STEPS) {
        VF_TRY(vf_solver_step_uncounted(solver));
        VF_TRY(measure_cells(solver, scale, true, field->cells));
    }
    return vf_field_finish(context, solver->domain, field);
}
