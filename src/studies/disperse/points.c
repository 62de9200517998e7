/* Warns of what is doubtful in a dispersion study's points. */
#include "studies/disperse/points.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

#define LARGE_OVERSHOOT 0.2
#define LARGE_DISAGREEMENT 1.5
#define LARGE_MASS_ERROR 0.01
enum { LONGEST_LIST = 80 };

void vf_points_warn(const vf_disperse_options *options, const vf_solved_point *points, size_t count,
                    vf_warnings *warnings)
{
    enum { CUT_SHORT, UNRISEN, MIXED, DISAGREEING, RIPPLING, UNBALANCED, CAUSES };
    static const char *const causes[CAUSES] = {
        "--max-steps cut the breakthrough curve short",
        "the outlet has not reached 0.9, so nothing is fitted; give more --pore-volumes",
        "the solute spreads over the whole sample before it has crossed, so there is no front to "
        "fit; a longer sample would have one",
        "the two coefficients differ by more than a factor of 1.5, so the spread depends on the "
        "distance travelled, as it does where some pores barely flow",
        "the concentration ripples by over 0.2 in some cells; compare a finer --resample",
        "the solute misses its balance by over 0.01 pore volumes; try --precision f64"};
    char lists[CAUSES][2 * LONGEST_LIST] = {""};
    for (size_t i = 0; i < count; i++) {
        const vf_breakthrough *curve = &points[i].curve;
        const double share = curve->ratio / points[i].limit.ratio;
        const bool has_risen = curve->outlet[curve->count - 1] >= VF_FRONT_TOP;
        const bool is_cut_short = curve->steps >= options->max_steps;
        const bool has[CAUSES] = {is_cut_short,
                                  isnan(curve->ratio) && !has_risen && !is_cut_short,
                                  isnan(curve->ratio) && has_risen,
                                  fmax(share, 1 / share) > LARGE_DISAGREEMENT,
                                  curve->overshoot > LARGE_OVERSHOOT,
                                  curve->mass_error > LARGE_MASS_ERROR};
        for (int cause = 0; cause < CAUSES; cause++)
            if (has[cause] && strlen(lists[cause]) < LONGEST_LIST)
                vf_text_append(lists[cause], sizeof lists[cause], "%g, ", options->peclets[i]);
            else if (has[cause] && !strstr(lists[cause], "others"))
                vf_text_append(lists[cause], sizeof lists[cause], "and others, ");
    }
    for (int cause = 0; cause < CAUSES; cause++)
        if (*lists[cause])
            vf_warnings_add(warnings, "at Pe %s%s", lists[cause], causes[cause]);
}
