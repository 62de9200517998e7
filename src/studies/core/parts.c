/* Runs the parts of a core analysis, through the public functions of their studies. */
#include "studies/core/parts.h"

#include "base/file.h"

static vf_status run_sample(const vf_core_plan *plan, const char *folder)
{
    const vf_info_options options = {sizeof options, .sample = plan->drainage.sample,
                                     .out_folder = folder};
    vf_info_result *result = NULL;
    const vf_status status = vf_context_rank(plan->context) == 0
                                 ? vf_info(plan->context, plan->image, &options, &result)
                                 : VF_OK;
    vf_info_result_free(result);
    return vf_context_agree(plan->context, status);
}

static vf_status run_pores(const vf_core_plan *plan, const char *folder)
{
    const vf_pores_options options = {sizeof options, plan->drainage.sample, folder,
                                      .omit_field_files = true};
    vf_pores_result *result = NULL;
    const vf_status status = vf_context_rank(plan->context) == 0
                                 ? vf_pores(plan->context, plan->image, &options, &result)
                                 : VF_OK;
    vf_pores_result_free(result);
    return vf_context_agree(plan->context, status);
}

static vf_status run_permeability(const vf_core_plan *plan, const char *folder)
{
    const vf_perm_options options = {sizeof options,       .sample = plan->drainage.sample,
                                     .out_folder = folder, .omit_field_files = true,
                                     .uncertainty = true,  .tensor = plan->has_tensor};
    vf_perm_result *result = NULL;
    const vf_status status = vf_perm(plan->context, plan->image, &options, &result);
    vf_perm_result_free(result);
    return status;
}

/* Its fields would take longer than its solve, and the report shows none of them. */
static vf_status run_conduction(const vf_core_plan *plan, const char *folder)
{
    vf_context *context = plan->context;
    const vf_conduct_options options = {sizeof options, .sample = plan->drainage.sample};
    vf_conduct_result *result = NULL;
    const vf_status status = vf_conduct(context, plan->image, &options, &result);
    vf_status saved = VF_OK;
    if ((status == VF_OK || status == VF_NOT_CONVERGED) && vf_context_rank(context) == 0) {
        saved = vf_folder_make(context, folder);
        if (saved == VF_OK)
            saved = vf_json_save(context, vf_path_of(folder, "result.json").text,
                                 vf_conduct_result_json(result));
    }
    vf_conduct_result_free(result);
    VF_TRY(vf_context_agree(context, saved));
    return status;
}

static vf_status run_rev(const vf_core_plan *plan, const char *folder)
{
    const vf_perm_options options = {sizeof options, .sample = plan->drainage.sample,
                                     .axes = plan->drainage.axis, .out_folder = folder};
    vf_batch_result *result = NULL;
    const vf_status status = vf_perm_rev(plan->context, plan->image, &options, NULL, &result);
    vf_batch_result_free(result);
    return status;
}

static vf_status run_drainage(const vf_core_plan *plan, const char *folder)
{
    vf_drain_options options = plan->drainage;
    vf_drain_result *result = NULL;
    options.relperm = options.omit_field_files = true;
    options.out_folder = folder;
    const vf_status status = vf_drain(plan->context, plan->image, &options, &result);
    vf_drain_result_free(result);
    return status;
}

const vf_core_part vf_core_parts[VF_CORE_PARTS] = {
    {"sample", "info.json", .run = run_sample},
    {"pores", "result.json", .run = run_pores},
    {"permeability", "result.json", .run = run_permeability},
    {"conduction", "result.json", .run = run_conduction},
    {"rev", "results.json", run_rev, .needs_axis = true},
    {"drainage", "result.json", run_drainage, .needs_axis = true, .needs_fluids = true}};
