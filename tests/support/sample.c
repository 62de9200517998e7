/* Small voxel samples, and their permeability through the public API. */
#include "base/random.h"
#include "support/support.h"

void check_near(double value, double expected, double relative, const char *file, int line)
{
    if (fabs(value - expected) <= relative * fabs(expected))
        return;
    print_error("%.12g is not within %g of %.12g\n", value, relative, expected);
    _fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (text && strstr(text, part))
        return;
    print_error("\"%s\" is not in: %s\n", part, text ? text : "NULL");
    _fail(file, line);
}

sample sample_filled(int64_t nx, int64_t ny, int64_t nz, uint8_t value)
{
    const sample s = {{nx, ny, nz}, malloc((size_t)(nx * ny * nz))};
    memset(s.voxels, value, (size_t)(nx * ny * nz));
    return s;
}

sample sample_random(int64_t nx, int64_t ny, int64_t nz, double porosity, uint64_t seed)
{
    const sample s = sample_filled(nx, ny, nz, 0);
    EACH_VOXEL(s, x, y, z)
        VOXEL(s, x, y, z) = vf_random_unit(&seed) >= porosity;
    return s;
}

sample sample_slit(int64_t nx, int64_t nz)
{
    const sample s = sample_filled(nx, 16, nz, 0);
    EACH_VOXEL(s, x, y, z)
        VOXEL(s, x, y, z) = y < 3 || y > 12;
    return s;
}

sample sample_sphere_cell(int64_t side, double solid_fraction)
{
    const sample s = sample_filled(side, side, side, 0);
    const double radius = (double)side * cbrt(3 * solid_fraction / (4 * M_PI));
    const double centre = (double)(side - 1) / 2;
    EACH_VOXEL(s, x, y, z)
        VOXEL(s, x, y, z) =
            hypot(hypot((double)x - centre, (double)y - centre), (double)z - centre) <= radius;
    return s;
}

vf_perm_result *sample_solve(sample s, vf_perm_options options)
{
    vf_context *context = vf_context_create();
    vf_image *image = NULL;
    vf_perm_result *result = NULL;
    options.pore = &(vf_value_range){0, 0};
    options.pore_count = 1;
    assert_int_equal(vf_context_set_threads(context, 1), VF_OK);
    assert_int_equal(vf_context_set_backend(context, "cpu", VF_DEVICE_DEFAULT), VF_OK);
    assert_int_equal(vf_image_wrap(context, s.voxels, VF_UINT8, s.size, &image), VF_OK);
    if (vf_perm(context, image, &options, &result) != VF_OK)
        fail_msg("%s", vf_context_message(context));
    vf_image_free(image);
    vf_context_free(context);
    free(s.voxels);
    return result;
}

double sample_k(sample s, vf_perm_options options)
{
    options.axes = VF_AXIS_X;
    vf_perm_result *result = sample_solve(s, options);
    const double k = result->axis[0]->k_voxel2;
    vf_perm_result_free(result);
    return k;
}
