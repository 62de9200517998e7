/* The options and the results of the studies of many samples: a batch of images, and the sub-cubes
 * of one. Each sample has the options and the results of a study of its own. */
#include "studies/batch/schema.h"

#include "studies/conduct/schema.h"
#include "studies/perm/schema.h"

#include <math.h>

/* ---- Options ---- */

static const vf_option rev_rows[] = {
    {"--cubes", "cubes", "SIDES", "such as 50,100,200 (default: seven; up to 32)",
     VF_OPTION_FIELD(VF_OPTION_COUNT_LIST, vf_rev_options, cubes),
     .count_offset = offsetof(vf_rev_options, cube_count)},
    {"--count", "count", "N", "cubes of each size, if they fit (default 8; up to 256)",
     VF_OPTION_FIELD(VF_OPTION_COUNT, vf_rev_options, count)},
    {"--scatter", "scatter", "SHARE", "the most that is representative (default 0.1)",
     VF_OPTION_FIELD(VF_OPTION_POSITIVE, vf_rev_options, scatter)},
    {0}};

#define REV_FOLDER(type)                                                                           \
    "--out", "out", "DIR", "write a CSV table, a plot and a report",                               \
        VF_OPTION_FIELD(VF_OPTION_PATH, type, out_folder)
static const vf_option perm_folder_rows[] = {{REV_FOLDER(vf_perm_options)}, {0}};
static const vf_option conduct_folder_rows[] = {{REV_FOLDER(vf_conduct_options)}, {0}};

vf_option_table vf_batch_option_table = {
    vf_pore_option_rows, vf_open_option_rows, vf_sample_option_rows, vf_perm_sample_rows,
    vf_perm_extra_rows,  vf_perm_solve_rows,  vf_perm_output_rows,   NULL};
vf_option_table vf_rev_option_table = {vf_pore_option_rows,
                                       vf_open_option_rows,
                                       vf_sample_option_rows,
                                       vf_perm_sample_rows,
                                       rev_rows,
                                       perm_folder_rows,
                                       vf_perm_solve_rows,
                                       NULL};

vf_option_table vf_conduct_batch_option_table = {
    vf_pore_option_rows,    vf_conduct_phase_rows, vf_open_option_rows,    vf_sample_option_rows,
    vf_conduct_sample_rows, vf_conduct_solve_rows, vf_conduct_output_rows, NULL};
vf_option_table vf_conduct_rev_option_table = {
    vf_pore_option_rows,   vf_conduct_phase_rows,  vf_open_option_rows,
    vf_sample_option_rows, vf_conduct_sample_rows, rev_rows,
    conduct_folder_rows,   vf_conduct_solve_rows,  NULL};

/* ---- Results over the cubes of one size ---- */

static json_t *spread_of(const void *value)
{
    static const vf_result_row rows[] = {{"mean", VF_RESULT_FIELD(vf_spread, mean)},
                                         {"deviation", VF_RESULT_FIELD(vf_spread, deviation)},
                                         {0}};
    return vf_results_object(rows, value);
}

static json_t *axis_of(const vf_rev_size *size, int i, bool is_conduction)
{
    if (is_conduction)
        return json_pack("{so so so si}", "effective", spread_of(&size->k_voxel2[i]),
                         "effective_geometric", vf_json_number(size->k_geometric_voxel2[i]),
                         "effective_scatter", vf_json_number(size->k_scatter[i]), "sealed",
                         size->sealed[i]);
    return json_pack("{so so so so so si}", "k_voxel2", spread_of(&size->k_voxel2[i]), "k_mD",
                     spread_of(&size->k_mD[i]), "k_geometric_voxel2",
                     vf_json_number(size->k_geometric_voxel2[i]), "k_geometric_mD",
                     vf_json_number(size->k_geometric_mD[i]), "k_scatter",
                     vf_json_number(size->k_scatter[i]), "sealed", size->sealed[i]);
}

static json_t *axes_of(const vf_rev_size *size, bool is_conduction)
{
    json_t *axes = json_object();
    for (int i = 0; i < 3; i++)
        if (isfinite(size->k_voxel2[i].mean))
            axes = vf_json_with(axes, vf_json_axis_key(i), axis_of(size, i, is_conduction));
    return axes;
}

static const vf_result_row size_rows[] = {
    {"cube", VF_RESULT_FIELD(vf_rev_size, cube)},
    {"count", VF_RESULT_FIELD(vf_rev_size, count)},
    {"porosity", VF_RESULT_FIELD_AS(spread_of, vf_rev_size, porosity)},
    {"scatter", VF_RESULT_FIELD(vf_rev_size, scatter)},
    {0}};

/* ---- Results of one sample ---- */

#define ENTRY(member) VF_RESULT_FIELD(vf_batch_entry, member)

/* A sample that was refused has only its name. */
static json_t *sample_of(const void *record)
{
    const vf_batch_entry *entry = record;
    if (entry->conduction)
        return vf_results_add(vf_json_document(), vf_conduct_result_rows, entry->conduction);
    return entry->result ? vf_results_add(vf_json_document(), vf_perm_result_rows, entry->result)
                         : json_pack("{so}", "image", vf_json_text(entry->image));
}

static bool is_cube(const void *record)
{
    return ((const vf_batch_entry *)record)->cube > 0;
}

static json_t *status_of(const void *status)
{
    return json_string(vf_status_text(*(const vf_status *)status));
}

static const vf_result_row entry_rows[] = {
    {NULL, .write = sample_of},
    {"cube", ENTRY(cube), .only_if = is_cube},
    {"crop", ENTRY(crop), .only_if = is_cube},
    {"status", VF_RESULT_FIELD_AS(status_of, vf_batch_entry, status)},
    {"problem", ENTRY(problem)},
    {0}};

/* ---- Results of the whole study ---- */

#define RESULT(member) VF_RESULT_FIELD(vf_batch_result, member)

static bool is_rev(const void *record)
{
    return ((const vf_batch_result *)record)->is_rev;
}

static json_t *warnings_of(const void *record)
{
    const vf_batch_result *result = record;
    return vf_json_texts(result->warnings, result->warning_count);
}

#define VERDICT(member) VF_RESULT_FIELD(vf_rev_verdict, member)

static bool is_reached(const void *record)
{
    return ((const vf_rev_verdict *)record)->is_reached;
}

static json_t *verdict_of(const void *record)
{
    static const vf_result_row rows[] = {{"limit", VERDICT(limit)},
                                         {"reached", VERDICT(is_reached)},
                                         {"cube", VERDICT(cube), .null_unless = is_reached},
                                         {"side_m", VERDICT(side)},
                                         {"estimated_cube", VERDICT(estimated_cube)},
                                         {"text", VERDICT(text)},
                                         {0}};
    const vf_rev_verdict *verdict = ((const vf_batch_result *)record)->verdict;
    return verdict ? vf_results_object(rows, verdict) : json_null();
}

static json_t *sizes_of(const void *record)
{
    const vf_batch_result *result = record;
    json_t *sizes = json_array();
    for (size_t i = 0; i < result->size_count; i++)
        sizes = vf_json_followed_by(
            sizes, vf_json_with(vf_results_object(size_rows, result->sizes[i]), "axes",
                                axes_of(result->sizes[i], result->is_conduction)));
    return sizes;
}

static json_t *entries_of(const void *record)
{
    const vf_batch_result *result = record;
    return vf_results_list(entry_rows, result->entries, result->count);
}

static const vf_result_row result_rows[] = {{"failed", RESULT(failed)},
                                            {"crop", RESULT(crop), .only_if = is_rev},
                                            {"voxel_m", RESULT(voxel_size), .only_if = is_rev},
                                            {"warnings", .write = warnings_of, .only_if = is_rev},
                                            {"verdict", .write = verdict_of, .only_if = is_rev},
                                            {"sizes", .write = sizes_of},
                                            {"results", .write = entries_of},
                                            {0}};

char *vf_batch_result_json(const vf_batch_result *result)
{
    return vf_results_document(result_rows, result);
}
