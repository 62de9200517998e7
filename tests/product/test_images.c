/* Image files: every way of storing one sample gives its result, and a bad file gets a reason. */
#include "support/support.h"

#include <pthread.h>
#include <stdatomic.h>
#include <tiffio.h>

static sample sponge(void)
{
    return sample_random(19, 10, 7, 0.7, 5);
}

static void check_same_result(const char *words, const vf_perm_result *expected)
{
    const outcome run = shell("voxflow perm %s --json --threads 1", words);
    assert_near(number_at(run, "porosity"), expected->porosity, 1e-14);
    assert_near(number_at(run, "axes.x.k_voxel2"), expected->axis[0]->k_voxel2, 1e-13);
    assert_near(number_at(run, "axes.y.k_voxel2"), expected->axis[1]->k_voxel2, 1e-13);
    assert_near(number_at(run, "axes.z.k_voxel2"), expected->axis[2]->k_voxel2, 1e-13);
}

/* An all-pore box is a duct of another cross-section along each axis. */
static void each_k_is_under_its_axis(void **state)
{
    const sample box = sample_filled(4, 8, 12, 0);
    file_write_tiff("box.tif", box, (tiff_style){0}, 0);
    const char *files[] = {"box.tif --pore 0", file_of_sample(box)};
    const double k[] = {sample_k(sample_filled(2, 8, 12, 0), OPTIONS()),
                        sample_k(sample_filled(2, 4, 12, 0), OPTIONS()),
                        sample_k(sample_filled(2, 4, 8, 0), OPTIONS())};
    for (size_t i = 0; i < COUNT(files); i++) {
        const outcome run = shell("voxflow perm %s --json", files[i]);
        assert_true(number_at(run, "size.0") == 4 && number_at(run, "size.2") == 12);
        assert_near(number_at(run, "axes.x.k_voxel2"), k[0], 2e-3);
        assert_near(number_at(run, "axes.y.k_voxel2"), k[1], 2e-3);
        assert_near(number_at(run, "axes.z.k_voxel2"), k[2], 2e-3);
    }
}

static void every_kind_of_tiff_gives_the_stored_values(void **state)
{
    static const struct {
        tiff_style style;
        int pore;
    } kinds[] = {
        {{.black_is_zero = true}, 0},
        {{.bits = 1}, 0},
        {{.bits = 4, .tile = 16}, 6},
        {{.mode = "wb", .bits = 16}, 1000},
        {{.bits = 12}, 2748},
        {{.mode = "wb", .bits = 14, .tile = 16}, 9001},
        {{.mode = "w8", .compression = COMPRESSION_LZW}, 254},
        {{.bits = 16, .format = SAMPLEFORMAT_INT, .tile = 16}, -300},
        {{.bits = 8, .format = SAMPLEFORMAT_INT}, -1},
        {{.bits = 32, .compression = COMPRESSION_ADOBE_DEFLATE}, 100000},
        {{.bits = 32, .format = SAMPLEFORMAT_IEEEFP}, 0},
        {{.bits = 64, .format = SAMPLEFORMAT_IEEEFP}, 2},
    };
    vf_perm_result *expected = sample_solve(sponge(), OPTIONS());
    const sample s = sponge();
    for (size_t i = 0; i < COUNT(kinds); i++) {
        char words[64];
        const char *name = i % 2 ? "scan.TIF" : "scan";
        file_write_tiff(name, s, kinds[i].style, kinds[i].pore);
        snprintf(words, sizeof words, "%s --pore %d", name, kinds[i].pore);
        check_same_result(words, expected);
    }
    check_same_result(file_of_sample(s), expected);
    vf_perm_result_free(expected);
}

static void a_crop_equals_that_part_saved_alone(void **state)
{
    const sample whole = sample_random(90, 14, 11, 0.5, 1), part = sponge();
    EACH_VOXEL(part, x, y, z)
        VOXEL(whole, x + 60, y + 1, z + 4) = VOXEL(part, x, y, z);
    file_write_tiff("whole.tif", whole, (tiff_style){0}, 0);
    free(whole.voxels);
    vf_perm_result *expected = sample_solve(part, OPTIONS());
    check_same_result("whole.tif --pore 0 --crop 60:79,1:11,4:", expected);
    vf_perm_result_free(expected);
}

static void check_stack_with_one_header(const char *description)
{
    sample s = sponge();
    s.size[2] = 1;
    file_write_tiff("stack.tif", s, (tiff_style){.description = description}, 0);
    check_refusal("voxflow perm stack.tif --pore 0", 2, "slices are missing");

    FILE *file = fopen("stack.tif", "abe");
    const uint32_t start = (uint32_t)ftell(file);
    fwrite(s.voxels, 1, (size_t)19 * 10 * 7, file);
    fclose(file);
    TIFF *tiff = TIFFOpen("stack.tif", "r");
    const uint32_t strips[2] = {(uint32_t)TIFFGetStrileOffset(tiff, 0),
                                (uint32_t)TIFFGetStrileOffset(tiff, 1)};
    TIFFClose(tiff);
    char bytes[4096];
    file = fopen("stack.tif", "rbe");
    const size_t length = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    memcpy(memmem(bytes, length, strips, sizeof strips), &start, sizeof start);
    file_write("stack.tif", bytes, length);

    s.size[2] = 7;
    vf_perm_result *expected = sample_solve(s, OPTIONS());
    check_same_result("stack.tif --pore 0", expected);
    vf_perm_result_free(expected);
}

/* ImageJ stores stacks past 4 GB in this form, which tifffile calls "truncated". */
static void a_stack_with_one_header_is_read_whole(void **state)
{
    check_stack_with_one_header("ImageJ=1.54\nimages=7\n");
    check_stack_with_one_header("{\"shape\": [7, 10, 19], \"truncated\": true}");
}

static void a_tiff_cut_short_anywhere_is_refused(void **state)
{
    const sample s = sponge();
    file_write_tiff("good.tif", s, (tiff_style){0}, 0);
    free(s.voxels);
    for (int percent = 1; percent < 100; percent += 7) {
        shell("head -c $(($(wc -c <good.tif) * %d / 100)) good.tif >cut.tif", percent);
        check_refusal("voxflow perm cut.tif --pore 0", 2, "cut.tif is not a whole TIFF file");
    }
}

static bool opens(vf_context *context, const char *path)
{
    vf_image *image = NULL;
    const vf_status status = vf_image_open(context, path, NULL, &image);
    vf_image_free(image);
    return status == VF_OK;
}

static atomic_bool must_stop;
static atomic_int stray_errors;

static void *keep_opening(void *failures)
{
    vf_context *context = vf_context_create();
    while (!must_stop)
        *(int *)failures += !opens(context, "good.tif");
    vf_context_free(context);
    return NULL;
}

static void count_error(const char *module, const char *format, va_list values)
{
    stray_errors++;
}

/* The program's own handler stands for another library in the process that uses libtiff. */
static void threads_keep_their_tiff_errors_apart(void **state)
{
    const sample s = sponge();
    file_write_tiff("good.tif", s, (tiff_style){0}, 0);
    free(s.voxels);
    shell("head -c $(($(wc -c <good.tif) / 2)) good.tif >cut.tif");
    const TIFFErrorHandler usual = TIFFSetErrorHandler(count_error);
    vf_context *context = vf_context_create();
    int failures = 0, accepted = 0;
    pthread_t other;
    assert_int_equal(pthread_create(&other, NULL, keep_opening, &failures), 0);
    for (int i = 0; i < 3000; i++)
        accepted += opens(context, "cut.tif");
    must_stop = true;
    pthread_join(other, NULL);
    vf_context_free(context);
    assert_true(TIFFSetErrorHandler(usual) == count_error);
    assert_int_equal(accepted, 0);
    assert_int_equal(failures, 0);
    assert_int_equal(stray_errors, 0);
}

static void unusable_files_are_refused_with_the_cause(void **state)
{
    const sample s = sample_filled(6, 5, 4, 0), other = sample_filled(7, 5, 1, 0);
    file_write_tiff("plain.tif", s, (tiff_style){0}, 0);
    file_write_tiff("colour.tif", s, (tiff_style){.samples = 4}, 1);
    file_write_tiff("hyper.tif", s,
                    (tiff_style){.description = "ImageJ=1.54\nimages=4\nchannels=2\nslices=2\n"},
                    0);
    file_write_tiff("mixed.tif", s, (tiff_style){0}, 0);
    file_write_tiff("mixed.tif", other, (tiff_style){.mode = "a"}, 0);
    free(s.voxels);
    file_write_tiff("deep.tif", other, (tiff_style){.depth = 4}, 0);
    free(other.voxels);
    shell("head -c 8000 /dev/zero >cube.raw; head -c 1200 /dev/zero >brick.raw; : >empty.raw;"
          "echo words >words.tif; gzip <cube.raw >packed; mkdir none");
    static const char *const cases[][2] = {
        {"missing.tif", "cannot open missing.tif: No such file"},
        {"none", "none is a folder without TIFF, PNG or BMP slices"},
        {"empty.raw --size 1", "empty.raw is empty"},
        {"words.tif", "words.tif is not a whole TIFF file"},
        {"packed", "it holds 8,000 bytes, and 20x20x20 would fit"},
        {"colour.tif", "has channels that differ"},
        {"deep.tif", "4 slices in one page"},
        {"hyper.tif", "hyperstack"},
        {"mixed.tif", "page 5 is 7x5"},
        {"plain.tif --size 4x5x6", "plain.tif is 6x5x4 but --size says 4x5x6"},
        {"cube.raw", "needs --size NXxNYxNZ; it holds 8,000 bytes, and 20x20x20 would fit"},
        {"cube.raw --size 20x20x15", "holds 8,000 bytes but --size 20x20x15 needs 6,000; 20x20x20"},
        {"cube.raw --size 4294967296x4294967296x2", "20x20x20 would fit"},
        {"brick.raw --size 10x10x10", "10x10x12 or"},
        {"brick.raw --size 10x10x6", "or --type uint16"},
        {"brick.raw --size 10x10x10", "or --offset 200"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        char command[128];
        snprintf(command, sizeof command, "voxflow perm %s --pore 0", cases[i][0]);
        check_refusal(command, 2, cases[i][1]);
    }
}

typedef struct {
    sample sample;
    int closed;
    bool fails;
} lender;

static vf_status lend_box(void *user, const vf_crop *box, void *voxels, char *problem)
{
    const lender *l = user;
    const int64_t *size = l->sample.size, width = box->end[0] - box->begin[0];
    uint8_t *row = voxels;
    for (int64_t z = box->begin[2]; z < box->end[2]; z++)
        for (int64_t y = box->begin[1]; y < box->end[1]; y++, row += width)
            memcpy(row, l->sample.voxels + (z * size[1] + y) * size[0] + box->begin[0],
                   (size_t)width);
    snprintf(problem, VF_PROBLEM_SIZE, "the tape is torn");
    return l->fails ? VF_DISK_FAILURE : VF_OK;
}

static void count_closing(void *user)
{
    ((lender *)user)->closed++;
}

static void a_callers_reader_gives_its_voxels_or_its_reason_and_is_closed_once(void **state)
{
    vf_context *context = vf_context_create();
    lender l = {.sample = sponge()};
    vf_image_reader reader = {sizeof reader, {19, 10, 7},   VF_UINT8,
                              lend_box,      count_closing, .user = &l};
    vf_image *image = NULL;
    assert_ok(vf_image_from_reader(context, &reader, &image));
    l.fails = true;
    assert_int_equal(vf_image_write_raw(context, image, "lent.raw"), VF_DISK_FAILURE);
    assert_string_equal(vf_context_message(context), "cannot read the array: the tape is torn");
    l.fails = false;
    assert_ok(vf_image_write_raw(context, image, "lent.raw"));
    file_write_tiff("lent.tif", l.sample, (tiff_style){0}, 0);
    assert_near(
        number_at(shell("voxflow perm lent.raw --size 19x10x7 --pore 0 --json"), "axes.y.k_voxel2"),
        number_at(shell("voxflow perm lent.tif --pore 0 --json"), "axes.y.k_voxel2"), 1e-13);
    vf_image_free(image);
    reader.size[1] = 0;
    assert_int_equal(vf_image_from_reader(context, &reader, &image), VF_BAD_INPUT);
    assert_int_equal(l.closed, 2);
    free(l.sample.voxels);
    vf_context_free(context);
}

static void the_formats_of_python_packages_are_named_with_how_to_open_them(void **state)
{
    static const char *const cases[][2] = {
        {"a.zarr", "Zarr"}, {"series", "DICOM"}, {"a.nii.gz", "NIfTI"}, {"a.mrc", "MRC"}};
    shell("mkdir a.zarr series; echo {} >a.zarr/zarr.json; printf '%%128sDICM' '' >series/IM1; "
          "echo x | gzip >a.nii.gz; echo x >a.mrc");
    for (size_t i = 0; i < COUNT(cases); i++) {
        char command[64], message[160];
        snprintf(command, sizeof command, "voxflow perm %s --pore 0", cases[i][0]);
        snprintf(message, sizeof message,
                 "is %s, which is read through a Python package; install voxflow with `pip install "
                 "'voxflow[formats]'`",
                 cases[i][1]);
        check_refusal(command, 2, message);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_k_is_under_its_axis),
        cmocka_unit_test(every_kind_of_tiff_gives_the_stored_values),
        cmocka_unit_test(a_crop_equals_that_part_saved_alone),
        cmocka_unit_test(a_stack_with_one_header_is_read_whole),
        cmocka_unit_test(a_tiff_cut_short_anywhere_is_refused),
        cmocka_unit_test(threads_keep_their_tiff_errors_apart),
        cmocka_unit_test(unusable_files_are_refused_with_the_cause),
        cmocka_unit_test(a_callers_reader_gives_its_voxels_or_its_reason_and_is_closed_once),
        cmocka_unit_test(the_formats_of_python_packages_are_named_with_how_to_open_them),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
