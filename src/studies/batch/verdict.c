/* Sums up the sub-cubes of each size, and says from which size on they are representative. */
#include "studies/batch/verdict.h"

#include "base/arena.h"
#include "base/text.h"
#include "base/units.h"
#include "studies/batch/entry.h"

#include <math.h>

static vf_spread spread_of(const double *values, int count)
{
    double mean = 0, squares = 0;
    for (int i = 0; i < count; i++)
        mean += values[i] / count;
    for (int i = 0; i < count; i++)
        squares += (values[i] - mean) * (values[i] - mean);
    return (vf_spread){count > 0 ? mean : NAN, count > 1 ? sqrt(squares / (count - 1)) : NAN};
}

/* A sealed cube has no logarithm, and is counted apart. */
static void summarise_axis(const double *k, int axis, double voxel_size, vf_rev_size *size)
{
    const double to_mD = voxel_size * voxel_size / VF_M2_PER_MILLIDARCY;
    double logarithms[VF_MOST_CUBES];
    int flowing = 0;
    for (int i = 0; i < size->count; i++) {
        size->sealed[axis] += k[i] == 0;
        if (k[i] > 0)
            logarithms[flowing++] = log(k[i]);
    }
    const vf_spread plain = spread_of(k, size->count), of_logs = spread_of(logarithms, flowing);
    size->k_voxel2[axis] = plain;
    size->k_mD[axis] = (vf_spread){to_mD * plain.mean, to_mD * plain.deviation};
    size->k_geometric_voxel2[axis] = plain.mean == 0 ? 0 : exp(of_logs.mean);
    size->k_geometric_mD[axis] = to_mD * size->k_geometric_voxel2[axis];
    size->k_scatter[axis] = expm1(of_logs.deviation);
}

/* An axis along which every cube is sealed says nothing, unless no axis does. */
static double worst_scatter(const vf_rev_size *size)
{
    double worst = NAN;
    for (int axis = 0; axis < 3; axis++)
        if (size->k_voxel2[axis].mean > 0)
            worst = fmax(worst, size->sealed[axis] ? INFINITY : size->k_scatter[axis]);
    return isnan(worst) ? INFINITY : fmax(worst, size->porosity.deviation / size->porosity.mean);
}

vf_status vf_rev_summarise(vf_context *context, vf_batch_result *result, size_t first, int64_t cube)
{
    double k[3][VF_MOST_CUBES], porosity[VF_MOST_CUBES];
    vf_rev_size size = {.cube = cube};
    for (size_t i = first; i < result->count; i++) {
        const vf_entry_view solved = vf_entry_view_of(result->entries[i]);
        if (result->entries[i]->status != VF_OK)
            continue;
        for (int axis = 0; axis < 3; axis++)
            k[axis][size.count] = solved.values[axis];
        porosity[size.count++] = solved.porosity;
    }
    for (int axis = 0; axis < 3; axis++)
        summarise_axis(k[axis], axis, result->is_conduction ? NAN : result->voxel_size, &size);
    size.porosity = spread_of(porosity, size.count);
    size.scatter = size.count >= VF_LEAST_CUBES ? worst_scatter(&size) : NAN;
    return VF_LIST_ADD(context, result, sizes, size_count, size);
}

/* Returns the largest relative change of k from a size to any larger one. */
static double drift_from(const vf_batch_result *result, size_t first)
{
    const double *own = result->sizes[first]->k_geometric_voxel2;
    double drift = 0;
    for (size_t i = first + 1; i < result->size_count; i++)
        for (int axis = 0; axis < 3; axis++)
            drift = fmax(drift, fabs(log(result->sizes[i]->k_geometric_voxel2[axis] / own[axis])));
    return expm1(drift);
}

static vf_text text_of_side(double voxels, double voxel_size)
{
    vf_text text = {""};
    if (isfinite(voxel_size)) {
        const double metres = voxels * voxel_size;
        const bool is_small = metres < 1e-3;
        vf_text_append(text.text, sizeof text.text, "%s %s (",
                       vf_text_number(metres * (is_small ? 1e6 : 1e3), 3).text,
                       is_small ? "µm" : "mm");
    }
    vf_text_append(text.text, sizeof text.text, "%.0f voxels%s", voxels,
                   isfinite(voxel_size) ? ")" : "");
    return text;
}

enum { TEXT_BYTES = 500 };
#define SAY(...) vf_text_append(text, TEXT_BYTES, __VA_ARGS__)

static void put_in_words(const vf_rev_verdict *verdict, const vf_rev_size *largest, double drift,
                         const vf_batch_result *result, char *text)
{
    const char *name = result->is_conduction ? "the conductivity" : "k";
    const double voxel_size = result->voxel_size;
    if (verdict->is_reached) {
        SAY("From a side of %s on, porosity and %s scatter by less than %g%%.",
            text_of_side((double)verdict->cube, voxel_size).text, name, 100 * verdict->limit);
        return;
    }
    if (!largest) {
        SAY("There is no verdict, since no size has %d cubes or more.", VF_LEAST_CUBES);
        return;
    }
    if (largest->scatter <= verdict->limit) {
        SAY("The sample is too small to show a side from which %s is settled. Cubes of %s agree, "
            "but larger ones differ from them by %.0f%%. Their sides can cause that.",
            name, text_of_side((double)largest->cube, voxel_size).text, 100 * drift);
        return;
    }
    SAY("The sample is too small to show a side at which the scatter is under %g%%. At %s, the "
        "largest with %d cubes or more, ",
        100 * verdict->limit, text_of_side((double)largest->cube, voxel_size).text, VF_LEAST_CUBES);
    if (isinf(largest->scatter))
        SAY("not every cube has a connected path.");
    else
        SAY("it is %.0f%%. If the medium is uniform on larger scales, a side of about %s would do.",
            100 * largest->scatter, text_of_side(verdict->estimated_cube, voxel_size).text);
}

/* Once parts of a cube are independent, its scatter falls as the root of its volume. */
vf_status vf_rev_judge(vf_context *context, vf_batch_result *result, double limit, int dimensions)
{
    vf_rev_verdict verdict = {limit, .estimated_cube = NAN};
    const vf_rev_size *largest = NULL;
    double drift = 0;
    for (size_t i = 0; i < result->size_count; i++) {
        const vf_rev_size *size = result->sizes[i];
        if (isnan(size->scatter))
            continue;
        largest = size;
        drift = drift_from(result, i);
        verdict.cube = fmax(size->scatter, drift) > limit ? 0
                       : verdict.cube                     ? verdict.cube
                                                          : size->cube;
    }
    verdict.is_reached = verdict.cube > 0;
    verdict.side = verdict.is_reached ? (double)verdict.cube * result->voxel_size : NAN;
    if (!verdict.is_reached && largest && isfinite(largest->scatter) && largest->scatter > limit)
        verdict.estimated_cube = ceil(vf_decimal_round(
            (double)largest->cube * pow(log1p(largest->scatter) / log1p(limit), 2.0 / dimensions),
            2));
    char text[TEXT_BYTES] = "";
    put_in_words(&verdict, largest, drift, result, text);
    verdict.text = vf_arena_text(context, result, text);
    result->verdict =
        verdict.text ? vf_arena_copy(context, result, &verdict, sizeof verdict) : NULL;
    return result->verdict ? VF_OK : VF_NO_MEMORY;
}
