/* The numbered frames and fields that a general flow writes as it runs. */
#include "base/file.h"
#include "base/units.h"
#include "studies/run/pictures.h"
#include "studies/run/run.h"

#include <dirent.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_FILES 1e5
#define FIELD_NAME "fields/flow_%05lld.vti"

/* `name` is both the key in the case and the folder. */
static const struct {
    const char *name, *prefix, *suffix;
} kinds[VF_SERIES_COUNT] = {{"frames", "speed_", ".png"}, {"fields", "flow_", ".vti"}};

static vf_path folder_of(const vf_study *study, vf_file_series series)
{
    return vf_path_of(study->options.out_folder, "%s", kinds[series].name);
}

long long vf_run_series_latest(const vf_study *study, vf_file_series series)
{
    const int64_t interval = study->series[series].numbered_by;
    return interval > 0 ? study->sim.solver.steps / interval : -1;
}

static bool holds_number_up_to(const vf_study *study, vf_file_series series, long long most)
{
    const size_t length = strlen(kinds[series].prefix);
    bool found = false;
    DIR *folder = opendir(folder_of(study, series).text);
    if (!folder)
        return false;
    for (const struct dirent *entry; !found && (entry = readdir(folder));) {
        if (strncmp(entry->d_name, kinds[series].prefix, length) != 0)
            continue;
        char *suffix = NULL;
        const long long number = strtoll(entry->d_name + length, &suffix, 10);
        found = suffix > entry->d_name + length && strcmp(suffix, kinds[series].suffix) == 0 &&
                number >= 0 && number <= most;
    }
    closedir(folder);
    return found;
}

vf_status vf_run_series_schedule(vf_study *study)
{
    const vf_case *problem = study->problem;
    const double seconds[VF_SERIES_COUNT] = {problem->output.frames, problem->output.fields};
    for (vf_file_series series = 0; series < VF_SERIES_COUNT; series++) {
        if (!study->options.out_folder || seconds[series] == 0 || isinf(seconds[series]))
            continue;
        const int64_t every = vf_scales_steps(&study->sim.scales, seconds[series]);
        const double files = (double)study->end / (double)every;
        if (files > MAX_FILES)
            return VF_CASE_FAIL(study->context, problem, 0,
                                "output.%s would write %.0f files; give a longer time between them",
                                kinds[series].name, files);
        study->series[series].every = study->series[series].numbered_by = every;
    }
    return VF_OK;
}

vf_status vf_run_series_make_folders(vf_study *study)
{
    for (vf_file_series series = 0; series < VF_SERIES_COUNT; series++)
        if (study->series[series].every && !study->options.preview)
            VF_TRY(vf_folder_make(study->context, folder_of(study, series).text));
    return VF_OK;
}

vf_status vf_run_series_resume(vf_study *study, vf_file_series series, int64_t numbered_by)
{
    /* A time step that a checkpoint has rounded can turn a tie in the number of steps. */
    const double seconds =
        series == VF_SERIES_FRAMES ? study->problem->output.frames : study->problem->output.fields;
    if (study->series[series].every && numbered_by > 0 &&
        fabs(seconds / study->sim.scales.second - (double)numbered_by) <
            1 + 1e-5 * (double)numbered_by)
        study->series[series].every = numbered_by;
    const int64_t every = study->series[series].every;
    study->series[series].numbered_by = every ? every : numbered_by;
    const int64_t shorter = numbered_by > 0 ? VF_MIN(every, numbered_by) : every;
    if (!every || every == numbered_by ||
        !holds_number_up_to(study, series, study->sim.solver.steps / shorter))
        return VF_OK;
    if (numbered_by <= 0)
        return VF_FAIL(study->context, VF_BAD_INPUT,
                       "%s holds files that the run of %s did not write; use another --out",
                       folder_of(study, series).text, study->options.resume_path);
    return VF_FAIL(study->context, VF_BAD_INPUT,
                   "%s holds files, and the checkpoint's run wrote one every %.6g s; keep that "
                   "time in output.%s, or use another --out",
                   folder_of(study, series).text, (double)numbered_by * study->sim.scales.second,
                   kinds[series].name);
}

/* ParaView's list of a series. It names the files that are there, also from before a resumption. */
static vf_status write_collection(vf_context *context, FILE *stream, void *user)
{
    (void)context;
    const vf_study *study = user;
    const int64_t every = study->series[VF_SERIES_FIELDS].numbered_by;
    const locale_t callers = uselocale(vf_plain_locale());
    fputs("<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n",
          stream);
    for (long long number = 0; number <= vf_run_series_latest(study, VF_SERIES_FIELDS); number++)
        if (access(vf_path_of(study->options.out_folder, FIELD_NAME, number).text, F_OK) == 0)
            fprintf(stream, "<DataSet timestep=\"%.10g\" file=\"" FIELD_NAME "\"/>\n",
                    (double)(number * every) * study->sim.scales.second, number);
    fputs("</Collection>\n</VTKFile>\n", stream);
    uselocale(callers);
    return VF_OK;
}

vf_status vf_run_series_list_fields(vf_study *study)
{
    if (vf_context_rank(study->context) > 0 ||
        !holds_number_up_to(study, VF_SERIES_FIELDS, vf_run_series_latest(study, VF_SERIES_FIELDS)))
        return VF_OK;
    return vf_file_write(study->context, vf_path_of(study->options.out_folder, "flow.pvd").text,
                         write_collection, study);
}

static vf_status write_next_field(vf_study *study)
{
    const char *folder = study->options.out_folder;
    const long long number = vf_run_series_latest(study, VF_SERIES_FIELDS);
    VF_TRY(vf_run_output_field(study, VF_CONTENTS_POPULATIONS,
                               vf_path_of(folder, FIELD_NAME, number).text));
    return vf_run_series_list_fields(study);
}

static vf_status write_next_frames(vf_study *study)
{
    VF_TRY(vf_camera_read(&study->camera));
    for (int quantity = 0;
         quantity < vf_pictured_count(&study->sim) && vf_context_rank(study->context) == 0;
         quantity++) {
        if (quantity == VF_PICTURED_PRESSURE)
            continue;
        vf_colour_bar colours = vf_colours_of_case(&study->sim, quantity);
        vf_camera_develop(&study->camera, quantity);
        /* Nothing tells beforehand how warm a heat flux will make it. */
        if (quantity == VF_PICTURED_TEMPERATURE &&
            (study->sim.speeds.may_pass[0] || study->sim.speeds.may_pass[1]))
            VF_TRY(vf_colours_of_values(study->context, study->camera.values,
                                        study->camera.sampler.count, quantity, &colours));
        const vf_path path =
            vf_path_of(study->options.out_folder, "frames/%s_%05lld.png",
                       vf_pictured_name(quantity), vf_run_series_latest(study, VF_SERIES_FRAMES));
        VF_TRY(vf_flow_picture_write(study->context, path.text, &study->camera, &colours));
    }
    return VF_OK;
}

vf_status vf_run_series_write(vf_study *study)
{
    for (vf_file_series series = 0; series < VF_SERIES_COUNT; series++) {
        const int64_t every = study->series[series].every;
        if (every && study->sim.solver.steps % every == 0)
            VF_TRY(vf_run_output_write(study, series == VF_SERIES_FRAMES ? write_next_frames
                                                                         : write_next_field));
    }
    return VF_OK;
}
