/* Writes the keyword SWOF of ECLIPSE and OPM Flow, with water as the wetting fluid. */
#include "base/units.h"
#include "studies/drain/study.h"

#define PASCALS_PER_BAR 1e5

static double bars_of(const vf_drain_point *point)
{
    return isfinite(point->pc) ? point->pc / PASCALS_PER_BAR : 0;
}

/* Simulators want monotonic columns, which the solver's error could upset between close states. */
static vf_status write_table(vf_context *context, FILE *stream, void *user)
{
    (void)context;
    const vf_drain_result *result = user;
    const vf_drain_point *entry = result->drainage[0];
    double krw = 0, krn = 1;
    fprintf(stream,
            "-- voxflow %s: primary drainage along %c, at %g mN/m and %g degrees.\n"
            "-- Both kr are over the absolute permeability. %s\n"
            "SWOF\n--       Sw          krw         krow         Pcow\n",
            vf_version(), 'x' + __builtin_ctz(result->options->axis),
            1e3 * result->options->tension, result->options->angle,
            isfinite(result->voxel_size) ? "Pcow is in bar, for a METRIC deck."
                                         : "Pcow is 0, since there was no voxel size.");
    for (size_t i = result->drainage_count; i-- > 0;) {
        const vf_drain_point *point = result->drainage[i];
        entry = point->sw < 1 ? point : entry;
        if (isnan(point->krw))
            continue;
        krw = fmin(fmax(krw, point->krw), 1);
        krn = fmin(krn, point->krn);
        fprintf(stream, "%11.9f %12.6g %12.6g %12.6g%s\n", point->sw, krw, krn, bars_of(point),
                point->doubts ? "  -- doubtful; see drainage.csv" : "");
    }
    fprintf(stream, "%11.9f %12d %12d %12.6g\n/\n", 1.0, 1, 0, bars_of(entry));
    return VF_OK;
}

vf_status vf_drain_swof_write(vf_context *context, const char *path, const vf_drain_result *result)
{
    const locale_t callers = uselocale(vf_plain_locale());
    const vf_status status = vf_file_write(context, path, write_table, (void *)result);
    uselocale(callers);
    return status;
}
