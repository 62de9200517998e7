/* A general flow through the C API: the drag of a sliding lid on a floor, through oil. */
#include <stdio.h>
#include <voxflow.h>

int main(void)
{
    vf_context *context = vf_context_create();
    if (!context)
        return 1;
    vf_run_options options = VF_RUN_OPTIONS;
    options.case_text = "domain: {size: [2 cm, 12 mm], cell: 1 mm}\n"
                        "fluid: {viscosity: 0.5 Pa.s, density: 900 kg/m3}\n"
                        "faces: {x: periodic, y+: {type: wall, velocity: [0.1 m/s, 0]}}\n"
                        "bodies: [{name: floor, box: {from: [-1, -1], to: [1, 2 mm]}}]\n"
                        "time: {end: 5 s, steady: 1e-4}\n";

    vf_run_result *result = NULL;
    const vf_status status = vf_run(context, &options, &result);
    if (status != VF_OK)
        fprintf(stderr, "%s\n", vf_context_message(context));
    for (size_t i = 0; status == VF_OK && i < result->series_count; i++) {
        const vf_run_series *series = result->series[i];
        if (!series->is_void)
            printf("%s = %.3f %s\n", series->name, series->last, series->unit);
    }

    vf_run_result_free(result);
    vf_context_free(context);
    return vf_status_exit_code(status);
}
