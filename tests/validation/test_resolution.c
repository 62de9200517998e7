/* Scans of smooth shapes, against the permeability of those shapes: the figures of "Resolution" in
 * docs/permeability.md. VOXFLOW_DATA names the data's folder; VOXFLOW_LARGE adds the slow rows. */
#include "support/support.h"

enum { SKIPPED = 77, MOST_SOLIDS = 2000 };
/* A voxel is sampled at this many points along each axis. An odd number leaves no ties. */
enum { POINTS = 5 };
/* The shapes fill a cube of this side, in their own units. */
#define SIDE 96.0

/* With no direction it is a sphere, and otherwise an endless rod. */
typedef struct {
    double centre[3], direction[3], radius;
} solid;

typedef struct {
    const char *name;
    double k; /* It holds along x, with mirror ends and wall sides, to about 0.5%. */
    solid solids[MOST_SOLIDS];
    int count;
} shape;

static shape spheres = {.name = "spheres", .k = 0.0532}, fibres = {.name = "fibres", .k = 4.493};

static void read_shape(shape *s)
{
    char path[4096], line[256];
    snprintf(path, sizeof path, "%s/reference/smooth_%s.csv", getenv("VOXFLOW_DATA"), s->name);
    FILE *file = fopen(path, "r");
    if (!file || !fgets(line, sizeof line, file))
        fail_msg("cannot read %s", path);
    while (s->count < MOST_SOLIDS && fgets(line, sizeof line, file)) {
        double v[7];
        char *at = line;
        for (size_t i = 0; i < COUNT(v); i++)
            v[i] = strtod(at + (i > 0), &at);
        s->solids[s->count++] = (solid){{v[0], v[1], v[2]}, {v[3], v[4], v[5]}, v[6]};
    }
    assert_true(feof(file));
    fclose(file);
}

static int read_shapes(void **state)
{
    read_shape(&spheres);
    read_shape(&fibres);
    return 0;
}

/* Marks those of `count` points along the line at (y, z) that lie in a solid. The squared distance
 * from a centre or an axis is quadratic in x, so each solid covers one interval. */
static void mark_line(const shape *s, double growth, double y, double z, int64_t count,
                      uint8_t *inside)
{
    const double spacing = SIDE / (double)count;
    memset(inside, 0, (size_t)count);
    for (const solid *one = s->solids; one < s->solids + s->count; one++) {
        const double dy = y - one->centre[1], dz = z - one->centre[2], *d = one->direction;
        const double along = dy * d[1] + dz * d[2], radius = one->radius + growth;
        const double a = 1 - d[0] * d[0], b = d[0] * along;
        const double discriminant =
            b * b - a * (dy * dy + dz * dz - along * along - radius * radius);
        if (discriminant <= 0)
            continue;
        const double middle = one->centre[0] + b / a, half = sqrt(discriminant) / a;
        const double first = fmax(ceil((middle - half) / spacing - 0.5), 0),
                     end = fmin(ceil((middle + half) / spacing - 0.5), (double)count);
        if (first < end)
            memset(inside + (size_t)first, 1, (size_t)(end - first));
    }
}

/* A voxel is solid if most of it is, once the surface has moved `shift` voxels into the pores. */
static sample scan(const shape *s, int64_t voxels, double shift)
{
    const sample image = sample_filled(voxels, voxels, voxels, 0);
    const int64_t count = POINTS * voxels;
    const double spacing = SIDE / (double)count;
    uint8_t *inside = malloc((size_t)count);
    for (int64_t z = 0; z < count; z++)
        for (int64_t y = 0; y < count; y++) {
            mark_line(s, shift * POINTS * spacing, ((double)y + 0.5) * spacing,
                      ((double)z + 0.5) * spacing, count, inside);
            for (int64_t x = 0; x < count; x++)
                VOXEL(image, x / POINTS, y / POINTS, z / POINTS) += inside[x];
        }
    free(inside);
    EACH_VOXEL(image, x, y, z)
        VOXEL(image, x, y, z) = 2 * VOXEL(image, x, y, z) > POINTS * POINTS * POINTS;
    return image;
}

static double percent_off(const shape *s, int64_t voxels, double k_voxel2)
{
    return 100 * (k_voxel2 * pow(SIDE / (double)voxels, 2) / s->k - 1);
}

/* The docs round to whole percents, and the solver's tolerance adds a little. */
static void check_figure(const char *name, double percent, double documented)
{
    print_message("    %s %+.1f%%\n", name, percent);
    assert_true(fabs(percent - documented) <= 0.75);
}

/* Errors are in percent. A row with no extrapolated figure is solved only at the default. */
static const struct {
    const shape *shape;
    int64_t voxels;
    bool large;
    double throat, usual, refined, extrapolated;
} rows[] = {
    {&spheres, 24, false, 1.1, -19, -58, -96}, {&spheres, 32, false, 1.4, 3, -36, -74},
    {&spheres, 48, false, 2.0, -1, -32, -64},  {&spheres, 64, true, 2.6, -3, -28, -53},
    {&spheres, 96, true, 3.9, -4, -22, -40},   {&spheres, 128, false, 5.3, -4, 0, 0},
    {&spheres, 128, true, 5.3, -4, -18, -31},  {&spheres, 192, true, 8.0, -4, 0, 0},
    {&spheres, 288, true, 12.0, -3.5, 0, 0},   {&fibres, 24, false, 3.2, 84, 30, -24},
    {&fibres, 32, false, 3.9, 37, 7, -24},     {&fibres, 48, false, 5.7, 14, -4, -22},
    {&fibres, 64, true, 7.5, 6, -7, -19},      {&fibres, 96, false, 11.2, 1, 0, 0},
    {&fibres, 96, true, 11.2, 1, -7, -14},     {&fibres, 192, true, 22.3, -1, 0, 0},
};

/* The warning must cover the error of k, and that of the extrapolated k if there is one. The
 * latter's bound must also be close, since users may correct for it. */
static void check_warning(const vf_perm_result *result, double percent, double extrapolated)
{
    assert_true(result->warning_count >= 1); /* The fibres' narrow sides get another. */
    const char *text = result->warnings[0], *bound = strstr(text, "k of up to ");
    print_message("    %s\n", text);
    if (bound)
        assert_true(fabs(percent) <= strtod(bound + strlen("k of up to "), NULL));
    else
        assert_contains(text, "a factor of 2 or more");
    if (!result->extrapolate)
        return;
    bound = strstr(text, "and up to ");
    if (!bound) {
        assert_contains(text, "several times too low");
        assert_true(extrapolated < -50);
        return;
    }
    const double loss = strtod(bound + strlen("and up to "), NULL);
    assert_true(-extrapolated <= loss && -extrapolated >= 0.4 * loss);
}

static void the_warning_covers_refined_runs(void **state)
{
    for (int i = 0; i < 4; i++) {
        const shape *s = i < 2 ? &spheres : &fibres;
        const int64_t refine = 2 + i % 2, voxels = i < 2 ? 40 : 24;
        vf_perm_result *result =
            sample_solve(scan(s, voxels, 0), OPTIONS(.axes = VF_AXIS_X, .refine = refine));
        const double percent = percent_off(s, voxels, result->axis[0]->k_voxel2);
        print_message("%s at %d³, refine %d: %+.1f%%\n", s->name, (int)voxels, (int)refine,
                      percent);
        check_warning(result, percent, 0);
        vf_perm_result_free(result);
    }
}

static void scans_have_the_documented_errors(void **state)
{
    for (size_t i = 0; i < COUNT(rows); i++) {
        if (rows[i].large && !getenv("VOXFLOW_LARGE"))
            continue;
        const shape *s = rows[i].shape;
        const int64_t voxels = rows[i].voxels;
        vf_perm_result *result =
            sample_solve(scan(s, voxels, 0),
                         OPTIONS(.axes = VF_AXIS_X, .extrapolate = rows[i].extrapolated != 0));
        const vf_perm_axis *axis = result->axis[0];
        const double usual = percent_off(s, voxels, axis->k_voxel2),
                     extrapolated = percent_off(s, voxels, axis->k_extrapolated_voxel2);
        print_message("%s at %d³, throat %.2f voxels:\n", s->name, (int)voxels, axis->throat_width);
        assert_true(fabs(axis->throat_width - rows[i].throat) < 0.1);
        check_figure("default", usual, rows[i].usual);
        if (result->extrapolate) {
            check_figure("refine 2", percent_off(s, voxels, axis->k_finer_voxel2), rows[i].refined);
            check_figure("extrapolated", extrapolated, rows[i].extrapolated);
        }
        if (result->warning_count > 0 && strstr(result->warnings[0], "throats"))
            check_warning(result, usual, extrapolated);
        else
            assert_true(fabs(usual) < 5 && axis->throat_width > 11.5);
        vf_perm_result_free(result);
    }
}

static void a_tenth_of_a_voxel_in_the_surface_outweighs_the_grid(void **state)
{
    print_message("spheres at 96³, with the surface moved by a tenth of a voxel:\n");
    check_figure("into the pores",
                 percent_off(&spheres, 96, sample_k(scan(&spheres, 96, 0.1), OPTIONS())), -23);
    check_figure("into the solid",
                 percent_off(&spheres, 96, sample_k(scan(&spheres, 96, -0.1), OPTIONS())), 18);
}

/* A square array of square rods, 4 voxels wide and 4 apart, has its own limit from fine cells. */
static void extrapolation_suits_an_object_made_of_boxes(void **state)
{
    vf_perm_result *results[2];
    for (int fine = 0; fine < 2; fine++) {
        const sample rod = sample_filled(8, 8, 1, 0);
        EACH_VOXEL(rod, x, y, z)
            VOXEL(rod, x, y, z) = x >= 2 && x < 6 && y >= 2 && y < 6;
        results[fine] = sample_solve(rod, OPTIONS(.axes = VF_AXIS_X, .sides = VF_SIDES_PERIODIC,
                                                  .refine = fine ? 16 : 1, .extrapolate = true));
    }
    const double limit = results[1]->axis[0]->k_extrapolated_voxel2;
    print_message("square rods:\n");
    check_figure("default", 100 * (results[0]->axis[0]->k_voxel2 / limit - 1), 20);
    check_figure("extrapolated", 100 * (results[0]->axis[0]->k_extrapolated_voxel2 / limit - 1),
                 -4);
    vf_perm_result_free(results[0]);
    vf_perm_result_free(results[1]);
}

int main(void)
{
    const char *given = getenv("VOXFLOW_DATA");
    if (!given || !*given) {
        puts("skipped: set VOXFLOW_DATA to the folder of real samples");
        return SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scans_have_the_documented_errors),
        cmocka_unit_test(the_warning_covers_refined_runs),
        cmocka_unit_test(a_tenth_of_a_voxel_in_the_surface_outweighs_the_grid),
        cmocka_unit_test(extrapolation_suits_an_object_made_of_boxes)};
    return cmocka_run_group_tests(tests, read_shapes, NULL);
}
