/* Cases past 32-bit indices. They need VOXFLOW_LARGE=1, and up to 30 GB. */
#include "support/support.h"

#include <fcntl.h>
#include <unistd.h>

enum { TILE = 40 };

/* A periodic sample has the k of its tile. */
static void check_tiled(double populations)
{
    const sample tile = sample_random(TILE, TILE, TILE, 0.8, 1);
    const int64_t side = TILE * (int64_t)ceil(cbrt(populations / (19 * 0.79)) / TILE);
    const sample s = sample_filled(side, side, side, 0);
    EACH_VOXEL(s, x, y, z)
        VOXEL(s, x, y, z) = VOXEL(tile, x % TILE, y % TILE, z % TILE);
    const char *perm = "--ends periodic --sides periodic --axis z --json";
    const double expected =
        number_at(shell("voxflow perm %s %s", file_of_sample(tile), perm), "axes.z.k_voxel2");
    const outcome run = shell("voxflow perm %s %s", file_of_sample(s), perm);
    const double reached = 19 * number_at(run, "axes.z.cells"),
                 k = number_at(run, "axes.z.k_voxel2");
    print_message("%.4g populations: k = %.7g, and %.7g for the tile\n", reached, k, expected);
    assert_true(reached > populations);
    assert_near(k, expected, 1e-4);
}

static void populations_past_2_to_the_31(void **state)
{
    check_tiled(0x1p31);
}

static void populations_past_2_to_the_32(void **state)
{
    check_tiled(0x1p32);
}

/* A 20 × 20 duct along x, wholly beyond voxel 2³² of a file that is otherwise a hole. */
static void voxels_past_2_to_the_32(void **state)
{
    enum { NX = 2048, NY = 2048, NZ = 1060 };
    static char rows[20 * NX];
    memset(rows, 1, sizeof rows);
    const int file = open("duct.raw", O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    assert_int_equal(ftruncate(file, (off_t)NX * NY * NZ), 0);
    for (off_t z = 1030; z < 1050; z++)
        assert_int_equal(pwrite(file, rows, sizeof rows, (z * NY + 2000) * NX), sizeof rows);
    close(file);
    const outcome run =
        shell("voxflow perm duct.raw --size %dx%dx%d --pore 1 --axis x --json", NX, NY, NZ);
    assert_near(number_at(run, "axes.x.k_voxel2"), 14.0912 * 400 / (NY * NZ), 1e-3);
}

int main(void)
{
    if (!getenv("VOXFLOW_LARGE"))
        return 77;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(voxels_past_2_to_the_32),
        cmocka_unit_test(populations_past_2_to_the_31),
        cmocka_unit_test(populations_past_2_to_the_32),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
