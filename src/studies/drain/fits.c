/* Fits Corey's and Archie's power laws to a drainage, by least squares in the logarithms. */
#include "studies/drain/study.h"

typedef struct {
    double products, squares;
    vf_exponent exponent;
} power_law;

/* Both numbers are 1 at the law's end point, through which it passes. */
static void add_point(power_law *law, double base, double value, bool is_doubtful)
{
    if (!(base > 0 && base < 1 && value > 0))
        return;
    law->products += log(base) * log(value);
    law->squares += log(base) * log(base);
    law->exponent.points++;
    law->exponent.doubtful += is_doubtful;
}

/* Any law would fit a single point. */
static vf_exponent exponent_of(power_law law)
{
    law.exponent.value = law.exponent.points > 1 ? law.products / law.squares : NAN;
    return law.exponent;
}

void vf_drain_fit(vf_drain_result *result)
{
    const unsigned of_both = VF_DOUBT_SOLVER | VF_DOUBT_UNEVEN;
    const unsigned of_wetting = of_both | VF_DOUBT_FILMS | VF_DOUBT_THIN_WETTING;
    /* For want of films, trapped wetting fluid blocks throats. */
    const unsigned of_other = of_both | VF_DOUBT_THIN_NON_WETTING |
                              (result->options->trapping == VF_TRAPPING_ON ? VF_DOUBT_FILMS : 0);
    power_law wetting = {0}, other = {0}, archie = {0};
    result->krn_end = NAN;
    for (size_t i = 0; i < result->drainage_count; i++)
        if (result->drainage[i]->sw == result->residual_wetting)
            result->krn_end = fmax(result->krn_end, result->drainage[i]->krn);
    for (size_t i = 0; i < result->drainage_count; i++) {
        const vf_drain_point *point = result->drainage[i];
        const double mobile =
            (point->sw - result->residual_wetting) / (1 - result->residual_wetting);
        add_point(&wetting, mobile, point->krw, point->doubts & of_wetting);
        add_point(&other, 1 - mobile, point->krn / result->krn_end, point->doubts & of_other);
        add_point(&archie, point->sw, 1 / point->resistivity_index, point->doubts & of_wetting);
    }
    result->corey_wetting = exponent_of(wetting);
    result->corey_non_wetting = exponent_of(other);
    result->archie = exponent_of(archie);
}
