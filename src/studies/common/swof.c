/* Writes the keyword SWOF of ECLIPSE and OPM Flow. */
#include "studies/common/swof.h"

#include "base/file.h"

#include <math.h>

#define PASCALS_PER_BAR 1e5
/* Saturations must rise, and are written with nine decimals. */
#define LEAST_STEP 2e-9

typedef struct {
    const char *title;
    const vf_swof_row *rows;
    size_t count;
} table;

static void remark_on_change(FILE *stream, const char *name, double found, double written)
{
    if (fabs(found - written) > 0)
        fprintf(stream, "  -- %s was %.6g", name, found);
}

/* Simulators want monotonic columns, which the solver's error could upset between close states. */
static vf_status write_table(vf_context *context, FILE *stream, void *user)
{
    (void)context;
    const table *t = user;
    vf_swof_row held = {-1, 0, 1, .pc = NAN};
    for (size_t i = 0; i < t->count; i++)
        held.pc = fmax(held.pc, t->rows[i].pc);
    fprintf(stream,
            "-- voxflow %s: %s.\n"
            "-- Both kr are over the absolute permeability. %s\n"
            "-- Each column is held monotonic, and kr to 1 at most. A remark gives any value that "
            "was changed.\n"
            "SWOF\n--       Sw          krw         krow         Pcow\n",
            vf_version(), t->title,
            isfinite(held.pc) ? "Pcow is in bar, for a METRIC deck."
                              : "Pcow is not known, and is 0.");
    for (const vf_swof_row *row = t->rows; row < t->rows + t->count; row++) {
        if (row->sw - held.sw < LEAST_STEP)
            continue;
        held = (vf_swof_row){row->sw, fmin(fmax(held.krw, row->krw), 1), fmin(held.krn, row->krn),
                             .pc = fmin(held.pc, row->pc)};
        fprintf(stream, "%11.9f %12.6g %12.6g %12.6g%s%s", held.sw, held.krw, held.krn,
                isfinite(held.pc) ? held.pc / PASCALS_PER_BAR : 0, row->remark ? "  -- " : "",
                row->remark ? row->remark : "");
        remark_on_change(stream, "krw", row->krw, held.krw);
        remark_on_change(stream, "krow", row->krn, held.krn);
        remark_on_change(stream, "Pcow", row->pc / PASCALS_PER_BAR, held.pc / PASCALS_PER_BAR);
        fputc('\n', stream);
    }
    fputs("/\n", stream);
    return VF_OK;
}

vf_status vf_swof_write(vf_context *context, const char *path, const char *title,
                        const vf_swof_row *rows, size_t count)
{
    return vf_file_write(context, path, write_table, &(table){title, rows, count});
}
