/* Finds and removes the files that earlier runs left in the folder of --out.
 *
 * The folder may be the user's own, with a history.csv or a velocity_x.npy that voxflow never
 * wrote. So a name that anyone might choose counts only with evidence: a mark within the file, or a
 * file of the same run that has one. Such a witness is removed after the files that it
 * vouches for. */
#include "base/draft.h"
#include "base/printable.h"
#include "studies/common/out_folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define VTK_MARK "<!-- voxflow "
#define PAGE_MARK "<footer>Made by voxflow "
#define JSON_MARK "{\n  \"schema\": 1,\n  \"version\": "
#define TABLE_MARK "image,x0,y0,z0,nx,ny,nz,voxel_m,"
#define PLANE "@(xy|xz|yz)"
#define NUMBER "[0-9][0-9][0-9][0-9]+([0-9])"
#define DRAFT "?(.+([0-9]))" VF_DRAFT_SUFFIX

enum { MARKED_BYTES = 1024 };

typedef struct {
    vf_context *context; /* Without a context, the files are counted and left. */
    const char *folder;
    size_t count;
    vf_status status;
} sweep;

/* Looks at the start and the end of an ordinary file. */
static bool has_mark(const sweep *s, const char *name, const char *mark)
{
    const int file =
        open(vf_path_of(s->folder, "%s", name).text, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;
    const off_t starts[] = {0, lseek(file, 0, SEEK_END) - MARKED_BYTES};
    bool found = false;
    for (size_t i = 0; i < VF_COUNT(starts) && !found; i++) {
        char text[MARKED_BYTES];
        const ssize_t length = pread(file, text, sizeof text, starts[i]);
        found = length > 0 && memmem(text, (size_t)length, mark, strlen(mark));
    }
    close(file);
    return found;
}

/* Returns NULL unless voxflow wrote the folder's result.json. */
static json_t *load_result(const sweep *s)
{
    return has_mark(s, "result.json", JSON_MARK)
               ? json_load_file(vf_path_of(s->folder, "result.json").text, 0, NULL)
               : NULL;
}

/* A link is the user's, and is written through. */
static void remove_file(sweep *s, const char *name)
{
    const vf_path path = vf_path_of(s->folder, "%s", name);
    struct stat about;
    if (s->status != VF_OK || lstat(path.text, &about) != 0 || !S_ISREG(about.st_mode))
        return;
    s->count++;
    if (s->context && unlink(path.text) != 0)
        s->status = VF_FAIL(s->context, VF_DISK_FAILURE,
                            "cannot remove %s, which an earlier run wrote: %s; give another --out",
                            path.text, strerror(errno));
}

static void remove_marked(sweep *s, const char *name, const char *mark)
{
    if (has_mark(s, name, mark))
        remove_file(s, name);
}

/* The pattern is a shell's, with @(a|b), +(a) and ?(a). A name with a number up to `last_kept`
 * after its underscore stays. */
static void remove_numbered(sweep *s, const char *pattern, long long last_kept)
{
    DIR *folder = opendir(s->folder);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const char *name = entry->d_name, *underscore = strchr(name, '_');
        if (fnmatch(pattern, name, FNM_EXTMATCH) == 0 &&
            (!underscore || strtoll(underscore + 1, NULL, 10) > last_kept))
            remove_file(s, name);
    }
    closedir(folder);
}

static void remove_matches(sweep *s, const char *pattern)
{
    remove_numbered(s, pattern, LLONG_MIN);
}

/* Takes over what the sweep of a folder within has found, and removes that folder if it
 * is empty. */
static void join(sweep *s, const sweep *inner)
{
    s->count += inner->count;
    s->status = inner->status;
    if (s->context)
        rmdir(inner->folder);
}

/* ---- perm and conduct ---- */

static void remove_conduction(sweep *s, int letter)
{
    char field[24], arrays[40], pictures[64];
    snprintf(field, sizeof field, "conduction_%c.vti", letter);
    snprintf(arrays, sizeof arrays, "@(flux|potential)_%c.npy", letter);
    snprintf(pictures, sizeof pictures, "@(flux|potential)_%c_" PLANE ".png", letter);
    if (has_mark(s, field, VTK_MARK))
        remove_matches(s, arrays);
    remove_marked(s, field, VTK_MARK);
    remove_matches(s, pictures);
}

static void remove_axis(sweep *s, int axis)
{
    const int letter = 'x' + axis;
    char figures[16], field[16], arrays[40], pictures[64];
    snprintf(figures, sizeof figures, "flow_%c.json", letter);
    snprintf(field, sizeof field, "flow_%c.vti", letter);
    snprintf(arrays, sizeof arrays, "@(velocity|pressure)_%c.npy", letter);
    snprintf(pictures, sizeof pictures, "@(@(speed|pressure)_%c_" PLANE "|paths_%c_3d).png", letter,
             letter);
    const bool has_arrays =
        has_mark(s, field, VTK_MARK) || has_mark(s, figures, "\"has_field_files\": true");
    /* The figures tell a resumed study that the axis is whole, so they go first. */
    remove_marked(s, figures, "\"has_field_files\": ");
    if (has_arrays)
        remove_matches(s, arrays);
    remove_marked(s, field, VTK_MARK);
    remove_matches(s, pictures);
    remove_conduction(s, letter);
}

/* ---- pores and drain ---- */

#define PORES_FILES "radius_" PLANE ".png|pores_3d.png|@(sizes|profiles).csv"
#define DRAIN_FILES                                                                                \
    "fluids_@(breakthrough|drained|imbibed|3d).png|@(drainage|imbibition|mercury).csv"

static void remove_morphology(sweep *s, const json_t *result)
{
    if (json_object_get(result, "euler"))
        remove_matches(s, "@(" PORES_FILES ")");
    if (json_object_get(result, "mercury"))
        remove_matches(s, "@(" DRAIN_FILES ")");
    if (has_mark(s, "radius.vti", VTK_MARK))
        remove_matches(s, "radius.@(npy|vti)");
    if (has_mark(s, "fluids.vti", VTK_MARK))
        remove_matches(s, "@(@(drainage|imbibition).npy|fluids.vti)");
    remove_marked(s, "swof.inc", "-- voxflow ");
}

static void remove_report(sweep *s)
{
    remove_marked(s, "report.html", PAGE_MARK);
    remove_marked(s, "result.json", JSON_MARK);
}

static void remove_drafts(sweep *s)
{
    remove_matches(s,
                   "@(flow_[xyz].@(vti|json)|conduction_[xyz].vti|@(velocity|pressure|flux|"
                   "potential)_[xyz].npy|"
                   "@(speed|pressure|flux|potential)_[xyz]_" PLANE ".png|paths_[xyz]_3d.png|"
                   "report.html|result.json|"
                   "results.@(csv|json)|plot.svg|history.csv|profile_*.csv|case.yaml|"
                   "@(speed|vorticity|pressure|views|cells_" PLANE ").png|"
                   "@(flow|mean|radius|fluids).vti|flow.pvd|" PORES_FILES "|" DRAIN_FILES
                   "|@(radius|drainage|imbibition).npy|swof.inc|@(parts.json|points.csv))" DRAFT);
}

/* ---- Many images, and rev ---- */

/* A finished image's folder is named after it; another run's folder, such as 2-coarse, is not. */
static bool is_folder_of_image(const sweep *inner, const char *name)
{
    json_t *result = load_result(inner);
    const char *image = json_string_value(json_object_get(result, "image"));
    const size_t index = strtoul(name, NULL, 10) - 1;
    char found[PATH_MAX], expected[PATH_MAX];
    vf_text_printable(vf_path_of("", "%s", name).text, found, sizeof found);
    vf_text_printable(vf_out_folder_of_image("", index, image ? image : "").text, expected,
                      sizeof expected);
    const bool is = !result || strcmp(found, expected) == 0;
    json_decref(result);
    return is;
}

/* The lock spares a folder that is in use, such as that of a new batch's first image. */
static void remove_image_folder(sweep *s, const char *name)
{
    const vf_path path = vf_path_of(s->folder, "%s", name);
    sweep inner = {s->context, path.text, .status = s->status};
    vf_context unheard = {0};
    vf_lock lock;
    if (!is_folder_of_image(&inner, name) ||
        vf_lock_take(&unheard, name, vf_path_of(path.text, VF_LOCK_NAME).text, &lock) != VF_OK)
        return;
    for (int axis = 0; axis < 3; axis++)
        remove_axis(&inner, axis);
    remove_report(&inner);
    remove_drafts(&inner);
    vf_lock_release(&lock);
    if (inner.count > 0)
        join(s, &inner);
}

static void remove_batch(sweep *s)
{
    DIR *folder = s->context && has_mark(s, "results.csv", TABLE_MARK) ? opendir(s->folder) : NULL;
    if (folder) {
        for (const struct dirent *entry; (entry = readdir(folder));)
            if (fnmatch("+([0-9])-?*", entry->d_name, FNM_EXTMATCH) == 0)
                remove_image_folder(s, entry->d_name);
        closedir(folder);
    }
    if (has_mark(s, "results.json", JSON_MARK))
        remove_matches(s, "@(plot.svg|results.json)");
    remove_marked(s, "results.csv", TABLE_MARK);
}

/* ---- run and tunnel ---- */

static void remove_series(sweep *s, const char *name, const char *pattern, long long last_kept)
{
    const vf_path path = vf_path_of(s->folder, "%s", name);
    sweep inner = {s->context, path.text, .status = s->status};
    remove_numbered(&inner, pattern, last_kept);
    remove_matches(&inner, vf_path_with_suffix(pattern, DRAFT).text);
    if (inner.count > 0)
        join(s, &inner);
}

static void remove_previews(sweep *s, const json_t *result)
{
    remove_matches(s, "@(cells_" PLANE "|surface_3d).png");
    if (json_object_get(result, "outcome") && !has_mark(s, "info.json", "\"triangles\": "))
        remove_file(s, "views.png");
}

/* A tunnel's case.yaml is there to be edited and run, and then it is the user's. */
static void remove_unedited_case(sweep *s, const json_t *result, const char *case_path)
{
    const vf_path path = vf_path_of(s->folder, "case.yaml");
    const char *text = json_string_value(json_object_get(result, "case"));
    if (!text || !json_object_get(result, "cd") || vf_file_is_same(path.text, case_path))
        return;
    FILE *file = fopen(path.text, "re");
    if (!file)
        return;
    while (*text && fgetc(file) == (unsigned char)*text)
        text++;
    const bool is_unedited = !*text && fgetc(file) == EOF;
    fclose(file);
    if (is_unedited)
        remove_file(s, "case.yaml");
}

static void remove_solved_flow(sweep *s, const json_t *result, vf_kept_files kept)
{
    remove_series(s, "frames", "@(speed|vorticity|temperature)_" NUMBER ".png", kept.last_frame);
    remove_series(s, "fields", "flow_" NUMBER ".vti", kept.last_field);
    remove_marked(s, "flow.pvd", "file=\"fields/flow_");
    if (!kept.final_fields) {
        remove_marked(s, "flow.vti", VTK_MARK);
        remove_marked(s, "mean.vti", VTK_MARK);
    }
    remove_marked(s, "surface.vtp", VTK_MARK);
    if (json_object_get(json_object_get(result, "series"), "stored_heat"))
        remove_file(s, "temperature.png");
    /* A preview replaces the result of the run before it, and leaves these. */
    if (json_object_get(result, "outcome") && has_mark(s, "history.csv", "time,"))
        remove_matches(s, "@(history.csv|@(speed|vorticity|pressure).png)");
    const char *name;
    json_t *profile;
    json_object_foreach(json_object_get(result, "profiles"), name, profile) if (!strchr(name, '/'))
        remove_file(s, vf_path_with_suffix("profile_", "%s.csv", name).text);
}

/* ---- The whole folder ---- */

static void remove_solved(sweep *s, const json_t *result, vf_kept_files kept)
{
    for (int axis = 0; axis < 3; axis++)
        if (!(kept.axes >> axis & 1))
            remove_axis(s, axis);
    remove_solved_flow(s, result, kept);
    remove_batch(s);
    remove_morphology(s, result);
    remove_series(s, "points", "fluids_" NUMBER ".@(png|vti|json)", kept.last_point);
    remove_marked(s, "dispersion.csv", "peclet,dispersion_ratio,error,");
    remove_marked(s, "breakthrough.csv", "peclet,pore_volumes,time_s,");
    remove_marked(s, "points.csv", "sw,pc_Pa,krw,krn,krw_error,");
}

static void remove_info(sweep *s)
{
    remove_file(s, has_mark(s, "info.json", "\"triangles\": ") ? "views.png" : "slices.png");
    remove_marked(s, "histogram.svg", "share of the sample in each bin");
}

static void remove_inner_study(sweep *s, const char *name, const char *case_path)
{
    const vf_path path = vf_path_of(s->folder, "%s", name);
    sweep inner = {s->context, path.text, .status = s->status};
    json_t *result = load_result(&inner);
    remove_solved(&inner, result, VF_KEEP_NOTHING);
    remove_previews(&inner, result);
    remove_unedited_case(&inner, result, case_path);
    json_decref(result);
    if (has_mark(&inner, "info.json", JSON_MARK))
        remove_info(&inner);
    remove_marked(&inner, "info.json", JSON_MARK);
    remove_report(&inner);
    remove_drafts(&inner);
    join(s, &inner);
}

/* A core analysis has a folder for each of its parts. */
static void remove_parts(sweep *s)
{
    static const char *const names[] = {"sample",     "pores", "permeability",
                                        "conduction", "rev",   "drainage"};
    if (!has_mark(s, "parts.json", JSON_MARK))
        return;
    for (size_t i = 0; i < VF_COUNT(names); i++)
        remove_inner_study(s, names[i], NULL);
    remove_file(s, "parts.json");
}

/* A sweep's result tells how many folders of runs are its own. */
static void remove_sweep(sweep *s, const json_t *result, const char *case_path)
{
    remove_marked(s, "sweep.csv", "value,outcome");
    for (size_t run = 0;
         run < json_array_size(json_object_get(result, "runs")) && json_object_get(result, "vary");
         run++)
        remove_inner_study(s, vf_path_with_suffix("run_", "%zu", run + 1).text, case_path);
}

vf_status vf_out_folder_clear(vf_context *context, vf_out_folder *folder, vf_kept_files kept)
{
    if (!folder->lock.is_held || folder->is_cleared)
        return VF_OK;
    sweep s = {context, folder->path, .status = VF_OK};
    json_t *result = load_result(&s);
    remove_solved(&s, result, kept);
    if (!kept.parts)
        remove_parts(&s);
    remove_sweep(&s, result, kept.case_path);
    remove_previews(&s, result);
    remove_unedited_case(&s, result, kept.case_path);
    json_decref(result);
    remove_report(&s);
    remove_drafts(&s);
    folder->is_cleared = s.status == VF_OK;
    if (s.count > 0)
        vf_note(context, "removed %zu earlier file%s from %s", s.count, s.count > 1 ? "s" : "",
                folder->path);
    return s.status;
}

vf_status vf_out_folder_clear_axis(vf_context *context, const vf_out_folder *folder, int axis)
{
    sweep s = {context, folder->path, .status = VF_OK};
    if (folder->lock.is_held)
        remove_axis(&s, axis);
    return s.status;
}

bool vf_out_folder_holds_results(const vf_out_folder *folder)
{
    sweep s = {.folder = folder->path};
    json_t *result = load_result(&s);
    remove_solved(&s, result, VF_KEEP_NOTHING);
    json_decref(result);
    remove_parts(&s);
    return s.count > 0;
}

vf_status vf_out_folder_clear_preview(vf_context *context, const vf_out_folder *folder)
{
    if (!folder->lock.is_held)
        return VF_OK;
    sweep s = {context, folder->path, .status = VF_OK};
    json_t *result = load_result(&s);
    remove_previews(&s, result);
    json_decref(result);
    return s.status;
}

vf_status vf_out_folder_clear_info(vf_context *context, const vf_out_folder *folder)
{
    sweep s = {context, folder->path, .status = VF_OK};
    if (!folder->lock.is_held || !has_mark(&s, "info.json", JSON_MARK))
        return VF_OK;
    remove_info(&s);
    return s.status;
}

vf_status vf_out_folder_spare_image(vf_context *context, const char *folder, const char *image)
{
    static const char fields[] = "@(@(@(flow|conduction)_[xyz]|flow|mean|radius|fluids).vti|"
                                 "@(@(pressure|potential)_[xyz]|radius|drainage|imbibition).npy)";
    const vf_path file = vf_path_on_disk(image);
    const char *name = vf_base_name(file.text);
    if (!folder || fnmatch(fields, name, FNM_EXTMATCH) != 0 ||
        !vf_file_is_same(file.text, vf_path_of(folder, "%s", name).text))
        return VF_OK;
    return VF_FAIL(context, VF_BAD_INPUT,
                   "%s is the image, and this run could replace it; give another --out", file.text);
}
