/* Each parser as a function of any bytes. */
#include "fuzz/targets.h"

#include "cli/cli.h"
#include "fuzz/case.h"
#include "fuzz/common.h"
#include "image/formats/sequence.h"
#include "image/formats/tiff_description.h"
#include "studies/common/checkpoint_file.h"
#include "studies/perm/progress.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

vf_context *fresh_context(void)
{
    static vf_context *context;
    if (!context) {
        context = vf_context_create();
        vf_context_set_threads(context, 1);
    }
    context->message[0] = '\0';
    return context;
}

bool save(const char *path, const char *data, size_t size)
{
    FILE *file = fopen(path, "wbe");
    return file && fwrite(data, 1, size, file) == size && fclose(file) == 0;
}

size_t load(const char *path, char *data)
{
    FILE *file = fopen(path, "rbe");
    REQUIRE(file);
    const size_t size = fread(data, 1, MAX_SEED_BYTES, file);
    fclose(file);
    return size;
}

/* ---- Texts: a TIFF's description, a folder's names, and the values of flags ---- */

static bool run_description(const char *data, size_t size)
{
    vf_image image = {.name = "input"};
    const vf_tiff_contents contents = {4, 3, 1, 2, .resolution = {0.2, size % 7 ? 0.2 : 0}};
    const vf_status status = vf_description_apply(fresh_context(), data, &contents, &image);
    REQUIRE(image.voxel.metres >= 0 && isfinite(image.voxel.metres));
    REQUIRE((image.voxel.metres > 0) == (image.voxel.source[0] != '\0'));
    REQUIRE(status != VF_OK || image.size[2] >= contents.pages);
    return status == VF_OK;
}

static size_t seed_description(int number, char *data)
{
    return number == 0
               ? COPY(data,
                      "ImageJ=1.54\nimages=2\nslices=2\nunit=\\u00B5m\nzunit=nm\nspacing=5000\n")
           : number == 1
               ? COPY(data, "{\"shape\": [2, 3, 4]}")
               : COPY(data,
                      "<OME><Image><Pixels SizeZ='2' PhysicalSizeX='5' "
                      "PhysicalSizeXUnit='&#181;m' PhysicalSizeY='5'><TiffData IFD='1' FirstZ='1'>"
                      "<UUID FileName='input'/></TiffData></Pixels></Image></OME>");
}

/* Names on lines. Their order in the folder must not matter. */
static bool run_sequence(const char *data, size_t size)
{
    char *text = strndup(data, size), *rest = NULL, *names[2][64];
    size_t count = 0;
    for (char *name = strtok_r(text, "\n", &rest); name && count < 64;
         name = strtok_r(NULL, "\n", &rest))
        names[0][count++] = name;
    for (size_t i = 0; i < count; i++)
        names[1][i] = names[0][count - 1 - i];
    vf_sequence found[2];
    const vf_status status = vf_sequence_find(fresh_context(), "input", names[0], count, &found[0]);
    REQUIRE(vf_sequence_find(fresh_context(), "input", names[1], count, &found[1]) == status);
    for (size_t i = 0; status == VF_OK && i < count; i++)
        REQUIRE(found[0].count == found[1].count && strcmp(names[0][i], names[1][i]) == 0);
    free(text);
    return status == VF_OK;
}

static size_t seed_sequence(int number, char *data)
{
    return number == 0   ? COPY(data, "10.png\n2.png\n1.PNG\nnotes.txt")
           : number == 1 ? COPY(data, "s7_001_c0.tif\ns7_002_c0.tif\n._s7_001_c0.tif\nview.tif")
                         : COPY(data, "only.tiff");
}

bool cli_complain(const char *format, ...)
{
    return false;
}

static bool run_values(const char *data, size_t size)
{
    static cli_parser *const parsers[] = {cli_positive, cli_count,     cli_whole, cli_count_list,
                                          cli_length,   cli_size,      cli_crop,  cli_values,
                                          cli_device,   cli_precision, cli_axis,  cli_byte_order};
    bool accepted = false;
    for (size_t i = 0; i < VF_COUNT(parsers); i++) {
        cli_ranges largest_target = {0};
        accepted |= parsers[i](fresh_context(),
                               &(cli_flag){"--flag", "f32|f64", .target = &largest_target}, data);
    }
    double value = 1;
    vf_length_parse(fresh_context(), data, &value);
    vf_viscosity_parse(fresh_context(), data, &value);
    vf_gradient_parse(fresh_context(), data, &value);
    REQUIRE(value > 0 && isfinite(value));
    return accepted;
}

static size_t seed_values(int number, char *data)
{
    return number == 0   ? COPY(data, "5.345 \u00b5m")
           : number == 1 ? COPY(data, "0:20,:3,5:")
                         : COPY(data, "4x3x2");
}

/* ---- A checkpoint's header, a NUL, and a snapshot. Checksums are passed over. ---- */

static vf_solver *small_solver(void)
{
    static vf_device device;
    static vf_part pores;
    static vf_domain domain;
    static vf_solver solver;
    if (solver.device)
        return &solver;
    vf_context *context = fresh_context();
    REQUIRE(vf_device_open_on(context, vf_registry_find("reference"), &device) == VF_OK);
    REQUIRE(vf_part_create(context, (int64_t[]){2, 1, 2}, NULL, &pores) == VF_OK);
    vf_mask_open(&pores.mask);
    REQUIRE(vf_domain_build(context, &pores, &VF_BOX_PERIODIC, &domain) == VF_OK);
    REQUIRE(vf_solver_create(&device, &domain, VF_PRECISION_F32, &solver) == VF_OK);
    REQUIRE(vf_solver_start(&solver, &(vf_flow){.viscosity = 1, .noise = 0.1}) == VF_OK);
    return &solver;
}

static bool run_checkpoint(const char *data, size_t size)
{
    static vf_perm_progress progress;
    vf_context *context = fresh_context();
    vf_checkpoint_file file;
    memset(&progress, 0, sizeof progress);
    save("input.vfc", data, size);
    vf_checkpoint_file_open(context, "input.vfc", &file);
    json_decref(file.header);
    file.header = json_loads(data, 0, NULL);
    bool accepted = file.header && vf_perm_progress_read(file.header, &progress);
    for (int number = 0; accepted && number < VF_PERM_RUNS; number++) {
        vf_snapshot snapshot = progress.runs[number].snapshot;
        snapshot.offset = (int64_t)strlen(data) + 1;
        if (snapshot.blocks == 0 || snapshot.offset + snapshot.bytes > (int64_t)size)
            continue;
        accepted = vf_snapshot_verify(context, &file.file, &snapshot) == VF_OK;
        accepted &= vf_snapshot_load(&small_solver()->populations, &file.file, &snapshot) == VF_OK;
    }
    vf_checkpoint_file_close(&file);
    return accepted;
}

static size_t seed_checkpoint(int number, char *data)
{
    static vf_perm_progress progress;
    memset(&progress, 0, sizeof progress);
    vf_perm_run *run = &progress.runs[number];
    *run = (vf_perm_run){.has_begun = true,
                         .precision = VF_PRECISION_F32,
                         .viscosity = 1,
                         .steady = {vf_convergence_start(0.1), .sample_count = number}};
    vf_shared_file file;
    REQUIRE(vf_snapshot_measure(&small_solver()->populations, &run->snapshot) == VF_OK);
    REQUIRE(vf_shared_file_create(fresh_context(), "seed", &file) == VF_OK);
    REQUIRE(vf_snapshot_write(&small_solver()->populations, &file, &run->snapshot) == VF_OK);
    REQUIRE(vf_shared_file_commit(fresh_context(), &file) == VF_OK);
    vf_shared_file_close(&file);
    json_t *header = vf_perm_progress_write(&progress);
    const size_t size = json_dumpb(header, data, MAX_SEED_BYTES / 2, JSON_COMPACT);
    json_decref(header);
    data[size] = '\0';
    return size + 1 + load("seed", data + size + 1);
}

const fuzz_target fuzz_targets[] = {
    {"npy", run_npy, seed_npy},
    {"metaimage", run_metaimage, seed_metaimage},
    {"nrrd", run_nrrd, seed_nrrd},
    {"raw", run_raw, seed_raw},
    {"picture", run_picture, seed_picture},
    {"bmp", run_bmp, seed_bmp},
    {"amira", run_amira, seed_amira},
    {"vtk", run_vtk, seed_vtk},
    {"vti", run_vti, seed_vti},
    {"data_files", run_data_files, seed_data_files},
    {"description", run_description, seed_description},
    {"sequence", run_sequence, seed_sequence},
    {"values", run_values, seed_values},
    {"checkpoint", run_checkpoint, seed_checkpoint},
    {"case", fuzz_run_case, fuzz_seed_case},
    {"stl", run_stl, seed_stl},
    {"obj", run_obj, seed_obj},
    {0},
};
