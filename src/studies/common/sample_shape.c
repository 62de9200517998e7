/* Looks for a round plug, open layers and repeated slices, along a few lines through a sample. */
#include "studies/common/sample_shape.h"

#include "base/memory.h"
#include "image/census.h"
#include "image/sample/trim.h"

#include <complex.h>
#include <stdlib.h>

enum { MOST_LINES = 96, MOST_POINTS = 32, LEAST_PLUG_LINES = 16 };
/* A line meets one convex body twice at most. In a porous medium it meets more walls. */
#define POROUS_CROSSINGS 2.05

/* A sketch is a square array of lines along one axis. Each has a bit for each of its points, which
 * is set for pore. Doubles hold them, so that the ranks' parts can be summed. */
typedef struct {
    int axis, across[2];
    int64_t lines[2], points;
    double pores[MOST_LINES * MOST_LINES];
} sketch;

static int64_t voxel_of(int64_t index, int64_t count, int64_t length)
{
    return count > 1 ? index * (length - 1) / (count - 1) : 0;
}

static int64_t line_count(const sketch *s)
{
    return s->lines[0] * s->lines[1];
}

static vf_status draw(vf_context *context, const vf_part *pores, int axis, sketch *s)
{
    const int u = axis == 0, v = axis == 2 ? 1 : 2;
    const int64_t *size = pores->whole, *begin = pores->own.begin;
    *s = (sketch){axis,
                  {u, v},
                  {VF_MIN(size[u], MOST_LINES), VF_MIN(size[v], MOST_LINES)},
                  .points = VF_MIN(size[axis], MOST_POINTS)};
#pragma omp parallel for num_threads(context->threads)
    for (int64_t line = 0; line < line_count(s); line++) {
        int64_t at[3];
        at[u] = voxel_of(line % s->lines[0], s->lines[0], size[u]);
        at[v] = voxel_of(line / s->lines[0], s->lines[1], size[v]);
        for (int64_t point = 0; point < s->points; point++) {
            at[axis] = voxel_of(point, s->points, size[axis]);
            const int64_t own[3] = {at[0] - begin[0], at[1] - begin[1], at[2] - begin[2]};
            if (vf_extent_holds(&pores->own, at) && vf_mask_get(&pores->mask, own))
                s->pores[line] += (double)((uint64_t)1 << point);
        }
    }
    return vf_comm_sum(context, s->pores, (uint64_t)line_count(s));
}

static int crossings_of(const sketch *s, int64_t line)
{
    const uint64_t bits = (uint64_t)s->pores[line];
    return __builtin_popcountll((bits ^ bits >> 1) & (((uint64_t)1 << (s->points - 1)) - 1));
}

static double mean_crossings(const sketch *s)
{
    double sum = 0;
    for (int64_t line = 0; line < line_count(s); line++)
        sum += crossings_of(s, line);
    return sum / (double)line_count(s);
}

/* ---- A round plug ---- */

typedef struct {
    double centre[2], radius; /* These are in cells. */
    bool is_in_air;
} plug;

static double place_of(const sketch *s, const int64_t size[3], int64_t line, int i)
{
    const int64_t index = i ? line / s->lines[0] : line % s->lines[0];
    return (double)voxel_of(index, s->lines[i], size[s->across[i]]) + 0.5;
}

static double distance_of(const sketch *s, const int64_t size[3], int64_t line, const plug *p)
{
    return hypot(place_of(s, size, line, 0) - p->centre[0],
                 place_of(s, size, line, 1) - p->centre[1]);
}

static int64_t corner_line(const sketch *s, int corner)
{
    return corner % 2 * (s->lines[0] - 1) + corner / 2 * (line_count(s) - s->lines[0]);
}

/* A line beside a plug crosses no more than the caps at its ends, and as a rule nothing. */
static bool is_in_plug(const sketch *s, int64_t line)
{
    int beside = 0;
    for (int corner = 0; corner < 4; corner++)
        beside = VF_MAX(beside, crossings_of(s, corner_line(s, corner)));
    return crossings_of(s, line) > VF_MIN(beside, 2);
}

/* Lines that cross walls fill a disc, if it is a plug. This fits one by their moments. */
static plug fit_plug(const sketch *s, const int64_t size[3])
{
    plug p = {0};
    double count = 0, squares = 0, corners = 0;
    for (int64_t line = 0; line < line_count(s); line++)
        for (int i = 0; i < 2 && is_in_plug(s, line); i++) {
            count += 0.5;
            p.centre[i] += place_of(s, size, line, i);
            squares += pow(place_of(s, size, line, i), 2);
        }
    for (int i = 0; i < 2; i++) {
        p.centre[i] /= count;
        squares -= count * p.centre[i] * p.centre[i];
    }
    p.radius = sqrt(2 * squares / count);
    for (int corner = 0; corner < 4; corner++)
        corners += __builtin_popcountll((uint64_t)s->pores[corner_line(s, corner)]);
    p.is_in_air = corners > 2 * (double)s->points;
    return p;
}

/* The moments of orders two and four vanish for a disc, but not for an oblong or a square. */
static bool is_round(const sketch *s, const int64_t size[3], const plug *p)
{
    double complex moments[2] = {0};
    double norms[2] = {0};
    for (int64_t line = 0; line < line_count(s); line++) {
        double complex power = place_of(s, size, line, 0) - p->centre[0] +
                               (place_of(s, size, line, 1) - p->centre[1]) * I;
        for (int i = 0; i < 2 && is_in_plug(s, line); i++) {
            power *= power;
            moments[i] += power;
            norms[i] += cabs(power);
        }
    }
    return cabs(moments[0]) < 0.2 * norms[0] && cabs(moments[1]) < 0.25 * norms[1];
}

/* Walls must be as common in the disc's outer ring as within, and all but absent outside it. */
static bool fits(const sketch *s, const int64_t size[3], const plug *p)
{
    enum { CORE, RING, RIM, OUTSIDE, ZONES };
    double lines[ZONES] = {0}, crossings[ZONES] = {0};
    for (int64_t line = 0; line < line_count(s); line++) {
        const double r = distance_of(s, size, line, p) / p->radius;
        const int zone = r < 0.7 ? CORE : r < 0.95 ? RING : r < 1.07 ? RIM : OUTSIDE;
        lines[zone]++;
        crossings[zone] += crossings_of(s, line);
    }
    const double core = crossings[CORE] / lines[CORE];
    return core > POROUS_CROSSINGS && crossings[RING] > 0.6 * core * lines[RING] &&
           lines[OUTSIDE] > 0.05 * (double)line_count(s) &&
           crossings[OUTSIDE] < 0.1 * core * lines[OUTSIDE];
}

/* Returns the argument of a --cylinder within the plug. A gap round it would carry most of the
 * flow. */
static vf_text suggest_cylinder(const vf_sample *sample, const sketch *s, const plug *p,
                                bool may_inscribe)
{
    const int64_t *size = sample->box.size;
    const double inscribed = (double)VF_MIN(size[s->across[0]], size[s->across[1]]) / 2;
    double centre[2], off = fabs(p->radius - inscribed), room = p->radius;
    for (int i = 0; i < 2; i++) {
        const int axis = s->across[i];
        centre[i] = vf_sample_place(sample, axis, 0) + p->centre[i] * sample->grid.step[axis];
        off = fmax(off, fabs(p->centre[i] - (double)size[axis] / 2));
        room = fmin(room, fmin(p->centre[i], (double)size[axis] - p->centre[i]));
    }
    vf_text circle = {{(char)('x' + s->axis)}};
    if (off > 0.04 * inscribed || !may_inscribe)
        vf_text_append(circle.text, sizeof circle.text, ":%.0f,%.0f,%.0f", centre[0], centre[1],
                       floor(0.96 * room / sample->options.resample));
    return circle;
}

/* Lines that are pore from end to end lie in a gap, if they are common only beyond the plug. */
static void warn_of_gap(const vf_sample *sample, const sketch *s, vf_warnings *warnings)
{
    const int64_t *size = sample->box.size;
    const plug p = fit_plug(s, size);
    double lines[2] = {0}, open[2] = {0}, crossings = 0;
    for (int64_t line = 0; line < line_count(s); line++) {
        const bool is_beyond = !(distance_of(s, size, line, &p) < 0.95 * p.radius);
        lines[is_beyond] += s->pores[line] > 0;
        open[is_beyond] += s->pores[line] == (double)(((uint64_t)1 << s->points) - 1);
        crossings += is_beyond ? 0 : crossings_of(s, line);
    }
    if (crossings > POROUS_CROSSINGS * lines[0] && open[1] > 0.01 * lines[0] &&
        open[1] * lines[0] > 10 * (open[0] + 1) * lines[1])
        vf_warnings_add(warnings,
                        "the cylinder includes an open gap round the plug, which makes every "
                        "result far too high; give a smaller one, such as --cylinder %s",
                        suggest_cylinder(sample, s, &p, false).text);
}

static bool warn_of_plug(const vf_sample *sample, const sketch *s, vf_warnings *warnings)
{
    const int64_t *size = sample->box.size;
    const plug p = fit_plug(s, size);
    if (VF_MIN(s->lines[0], s->lines[1]) < LEAST_PLUG_LINES || !is_round(s, size, &p) ||
        !fits(s, size, &p))
        return false;
    vf_warnings_add(warnings,
                    "the image looks like a round plug along %c, and %s; give --cylinder %s, or "
                    "--outside if the surroundings have values of their own",
                    'x' + s->axis,
                    p.is_in_air ? "the space round it counts as pore, which makes every result far "
                                  "too high"
                                : "what surrounds it counts as solid, which lowers every result",
                    suggest_cylinder(sample, s, &p, true).text);
    return true;
}

/* ---- Layers ---- */

static double solid_share(const sketch *s, int64_t first, int64_t count)
{
    double pores = 0;
    for (int64_t line = 0; line < line_count(s); line++)
        pores +=
            __builtin_popcountll((uint64_t)s->pores[line] >> first & (((uint64_t)1 << count) - 1));
    return 1 - pores / (double)(count * line_count(s));
}

/* `inside` is a sketch of the sample's extent, since the outside is not pore but no solid either.
 */
static bool has_open_end(const sketch *s, const sketch *inside)
{
    const int64_t firsts[] = {0, s->points - 1, 0}, counts[] = {1, 1, s->points};
    double solid[3];
    for (int i = 0; i < 3; i++) {
        const double outside = inside ? solid_share(inside, firsts[i], counts[i]) : 0;
        solid[i] = (solid_share(s, firsts[i], counts[i]) - outside) / (1 - outside);
    }
    const bool is_whole =
        !inside || solid_share(inside, 0, 1) < 2 * solid_share(inside, 0, s->points);
    return is_whole && fmin(solid[0], solid[1]) < VF_OPEN_LAYER * solid[2];
}

static bool is_repeated_picture(const sketch *s, const int64_t size[3])
{
    const double solid = solid_share(s, 0, 1);
    return s->points > 1 && 4 * size[s->axis] < VF_MIN(size[s->across[0]], size[s->across[1]]) &&
           solid > 0 && solid < 1 && mean_crossings(s) == 0;
}

static vf_status inspect(vf_context *context, const vf_sample *sample, const vf_sample_masks *masks,
                         unsigned repeats, unsigned walled, sketch *sketches, vf_warnings *warnings)
{
    sketch *inside = masks->inside.extents ? &sketches[3] : NULL;
    bool is_porous = false, is_plug = false;
    for (int axis = 0; axis < 3; axis++) {
        VF_TRY(draw(context, &masks->pores, axis, &sketches[axis]));
        is_porous |= mean_crossings(&sketches[axis]) > POROUS_CROSSINGS;
        is_plug = is_plug || (!inside && warn_of_plug(sample, &sketches[axis], warnings));
    }
    if (sample->options.cylinder.axis)
        warn_of_gap(sample, &sketches[sample->options.cylinder.axis - 'x'], warnings);
    char open[16] = "";
    for (int axis = 0; axis < 3; axis++) {
        const sketch *s = &sketches[axis];
        VF_TRY(inside ? draw(context, &masks->inside, axis, inside) : VF_OK);
        if (is_porous && !is_plug && !(repeats >> axis & 1) && has_open_end(s, inside))
            vf_text_append(open, sizeof open, "%s%c", open[0] ? " and " : "", 'x' + axis);
        if (walled >> axis & 1 && is_repeated_picture(s, sample->box.size))
            vf_warnings_add(warnings,
                            "the %lld slices along %c are all the same, and are solved as a thin "
                            "layer between two walls; if it is a 2D image, --crop it to one slice",
                            (long long)sample->region.size[axis], 'x' + axis);
    }
    if (open[0])
        vf_warnings_add(warnings,
                        "the image has open layers at its faces along %s, which count as part of "
                        "the sample and raise every result; --trim cuts them off",
                        open);
    return VF_OK;
}

vf_status vf_sample_inspect(vf_context *context, const vf_sample *sample,
                            const vf_sample_masks *masks, unsigned repeats, unsigned walled,
                            vf_warnings *warnings)
{
    sketch *sketches = NULL;
    VF_TRY(VF_ALLOCATE(context, sketches, 4, "a sketch of the sample"));
    const vf_status status = inspect(context, sample, masks, repeats, walled, sketches, warnings);
    free(sketches);
    return status;
}

/* ---- Stray values ---- */

/* A label stands out of the histogram, even among many others. */
static bool are_stray(const vf_census *census, const vf_sample_options *options, double porosity)
{
    double beside = 0;
    for (size_t i = 0; i < options->pore_count; i++) {
        const double bin = floor((options->pore[i].low - census->low) / census->bin_width);
        for (int side = -1; side <= 1; side += 2)
            if (bin + side >= 0 && bin + side < VF_CENSUS_BINS)
                beside += (double)census->binned[(int)bin + side] / census->total;
    }
    return porosity < 2 * beside;
}

vf_status vf_sample_refuse_stray_values(vf_context *context, const vf_sample *sample,
                                        double porosity)
{
    const vf_sample_options *options = &sample->options;
    for (size_t i = 0; i < options->pore_count; i++)
        if (options->pore[i].low != options->pore[i].high)
            return VF_OK;
    vf_census census;
    VF_TRY(vf_census_take_around(context, sample->image, sample->untrimmed, &census));
    if (!census.too_many || !are_stray(&census, options, porosity))
        return VF_OK;
    const double value = options->pore[options->pore_count - 1].low;
    return VF_FAIL(context, VF_BAD_INPUT,
                   "%s is grey, not segmented, and the pore value %.9g picks only %.2g%% of it; "
                   "for a threshold give a range, as in --pore %.9g:%.9g, or give --pore dark",
                   sample->image->name, value, 100 * porosity, census.low, value);
}
