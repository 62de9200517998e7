/* Writes the report of a core analysis, for a reader who does not use the program. */
#include "studies/drain/report.h"
#include "studies/core/sections.h"
#include "studies/core/summary.h"
#include "studies/pores/report.h"

#include <ctype.h>
#include <string.h>

/* Writes a clause with its flags as plain words. */
static void append_clause(char *sentence, size_t capacity, const char *clause, size_t length)
{
    static const char *const words[][2] = {{"--voxel", "the stated voxel size"},
                                           {"--denoise", "denoising"}};
    for (size_t at = 0; at < length; at++) {
        size_t i = 0;
        while (i < VF_COUNT(words) && strncmp(clause + at, words[i][0], strlen(words[i][0])) != 0)
            i++;
        vf_text_append(sentence, capacity, "%.*s", i < VF_COUNT(words) ? -1 : 1,
                       i < VF_COUNT(words) ? words[i][1] : clause + at);
        at += i < VF_COUNT(words) ? strlen(words[i][0]) - 1 : 0;
    }
}

/* A warning's later clauses are left out if they advise a flag. */
static void write_caveat(FILE *page, const char *warning)
{
    char sentence[VF_MESSAGE_SIZE] = "";
    for (const char *clause = warning; *clause;) {
        const char *end = strstr(clause + 1, "; ");
        const size_t length = end ? (size_t)(end - clause) : strlen(clause);
        if (clause == warning || !memmem(clause, length, " --", 3))
            append_clause(sentence, sizeof sentence, clause, length);
        clause += length;
    }
    sentence[0] = (char)toupper((unsigned char)sentence[0]);
    fputs("<p class=warning>", page);
    vf_html_text(page, sentence);
    fputs(".</p>\n", page);
}

static void write_summary(FILE *page, const vf_core_result *result, const vf_sheet *pores,
                          const vf_sheet *drainage)
{
    fputs("<h2>Summary</h2>\n<table>", page);
    vf_html_fact(page, "Porosity", "<b>%s</b> of the volume, and %s connected",
                 vf_text_percent(result->porosity).text,
                 vf_text_percent(result->connected_porosity).text);
    vf_html_fact(page, "Median pore radius", "%s",
                 vf_sheet_length(pores, result->median_radius_m / result->voxel_size).text);
    for (int axis = 0; axis < 3; axis++) {
        const vf_core_axis *along = result->axis[axis];
        char name[32];
        snprintf(name, sizeof name, "Permeability along %c", 'x' + axis);
        if (along)
            vf_html_fact(page, name, "<b>%s</b>, expected range %s",
                         vf_text_quantity(along->k_mD, 3, "mD").text,
                         vf_text_k_range(along->k_low_mD, along->k_high_mD).text);
    }
    const int axis = vf_json_get_text(drainage->result, "axis")[0] - 'x';
    if (isfinite(result->breakthrough_pc)) {
        vf_html_fact(page, "Formation factor",
                     "%s along %c, for a cementation exponent of %.2f (no units)",
                     vf_text_number(result->axis[axis]->formation_factor, 3).text, 'x' + axis,
                     result->axis[axis]->cementation_exponent);
        vf_html_fact(page, "Breakthrough pressure", "%s along %c, at %g mN/m and %g°",
                     vf_text_quantity(1e-3 * result->breakthrough_pc, 3, "kPa").text, 'x' + axis,
                     1e3 * vf_sheet_number(drainage, "tension_N_m"),
                     vf_sheet_number(drainage, "angle_degrees"));
    }
    if (isfinite(result->residual_wetting))
        vf_html_fact(page, "Residual saturations",
                     "%s wetting after drainage, and %s non-wetting after imbibition (%s)",
                     vf_text_percent(result->residual_wetting).text,
                     vf_text_percent(result->residual_non_wetting).text,
                     strcmp(vf_json_get_text(drainage->result, "trapping"), "on") == 0
                         ? "upper estimates"
                         : "with no trapping");
    vf_html_fact(page, "Representative side", "%s",
                 isfinite(result->rev_side_m)
                     ? vf_text_quantity(1e3 * result->rev_side_m, 3, "mm").text
                     : "not shown by a sample of this size");
    fputs("</table>\n", page);
    if (result->warning_count == 0)
        return;
    fputs("<p>These limit the results:</p>\n", page);
    for (size_t i = 0; i < result->warning_count; i++)
        write_caveat(page, result->warnings[i]);
}

static const char sources[] =
    "<h2>Sources</h2>\n<ul>"
    "<li>G. E. Archie (1942). The electrical resistivity log as an aid in determining some "
    "reservoir characteristics. <i>Petroleum Technology</i>, T.P. 1422.\n"
    "<li>A. T. Corey (1954). The interrelation between gas and oil relative permeabilities. "
    "<i>Producers Monthly</i> 19, 38–41.\n"
    "<li>I. Ginzburg, F. Verhaeghe and D. d'Humières (2008). Two-relaxation-time lattice Boltzmann "
    "scheme: about parametrization, velocity, pressure and mixed boundary conditions. "
    "<i>Communications in Computational Physics</i> 3, 427–478.\n"
    "<li>T. Hildebrand and P. Rüegsegger (1997). A new method for the model-independent assessment "
    "of thickness in three-dimensional images. <i>Journal of Microscopy</i> 185, 67–75.\n"
    "<li>M. Hilpert and C. T. Miller (2001). Pore-morphology-based simulation of drainage in "
    "totally wetting porous media. <i>Advances in Water Resources</i> 24, 243–255.</ul>\n";

typedef struct {
    const vf_core_output *output;
    const json_t *parts;
} report;

static vf_status write_page(vf_context *context, FILE *page, void *user)
{
    enum { SAMPLE, PORES, PERMEABILITY, CONDUCTION, REV, DRAINAGE, PARTS };
    static const char *const names[PARTS] = {"sample",     "pores", "permeability",
                                             "conduction", "rev",   "drainage"};
    const report *r = user;
    const vf_core_result *result = r->output->result;
    vf_path folders[PARTS];
    vf_sheet sheets[PARTS];
    char title[PATH_MAX] = "";
    for (int i = 0; i < PARTS; i++) {
        folders[i] = vf_path_of(r->output->folder, "%s", names[i]);
        sheets[i] = (vf_sheet){context, page, json_object_get(r->parts, names[i]), folders[i].text};
    }
    vf_text_append(title, sizeof title, "Core analysis of %s", result->image);
    vf_html_begin(page, title);
    write_summary(page, result, &sheets[PORES], &sheets[DRAINAGE]);
    VF_TRY(vf_core_write_sample(&sheets[SAMPLE], &sheets[PORES]));
    VF_TRY(vf_pores_layout.write_sections(&sheets[PORES]));
    VF_TRY(vf_core_write_permeability(&sheets[PERMEABILITY]));
    vf_core_write_conduction(&sheets[CONDUCTION], result);
    vf_core_write_rev(&sheets[REV]);
    VF_TRY(vf_drain_layout.write_sections(&sheets[DRAINAGE]));
    fputs("<h2>Methods</h2>\n", page);
    vf_pores_layout.write_methods(&sheets[PORES]);
    vf_core_write_methods(&sheets[PERMEABILITY]);
    vf_drain_layout.write_methods(&sheets[DRAINAGE]);
    fputs(sources, page);
    vf_html_end(page);
    return VF_OK;
}

vf_status vf_core_output_write(void *user)
{
    const vf_core_output *output = user;
    vf_context *context = output->context;
    const vf_path path = vf_path_of(output->folder, "report.html");
    VF_TRY(vf_json_save(context, vf_path_of(output->folder, "result.json").text,
                        vf_core_result_json(output->result)));
    json_t *parts = json_loads(output->result->parts_json, 0, NULL);
    const vf_status status =
        parts ? vf_file_write(context, path.text, write_page, &(report){output, parts})
              : VF_FAIL(context, VF_NO_MEMORY, "not enough memory for the report");
    json_decref(parts);
    if (status == VF_OK)
        vf_note(context, "wrote %s", path.text);
    return status;
}
