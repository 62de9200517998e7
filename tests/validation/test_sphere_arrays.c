/* Simple cubic arrays of spheres, against Zick and Homsy, J. Fluid Mech. 115 (1982). */
#include "support/support.h"

static const struct {
    double solid_fraction, k_over_side_squared;
} table[] = {{0.027, 0.141964},  {0.064, 0.0760844}, {0.125, 0.0398503},  {0.216, 0.0191523},
             {0.343, 0.0079331}, {0.45, 0.00397147}, {0.5236, 0.00252027}};

/* By symmetry, one octant with mirror ends and slip sides is the whole periodic cell. */
static double deviation(size_t row, int64_t side)
{
    const double k =
        sample_k(sample_sphere_cell(side, table[row].solid_fraction),
                 OPTIONS(.sides = VF_SIDES_SLIP, .crop = {.end = {side / 2, side / 2, side / 2}}));
    const double error = k / (double)(side * side) / table[row].k_over_side_squared - 1;
    print_message("solid fraction %g at %d³: %+.2f%%\n", table[row].solid_fraction, (int)side,
                  100 * error);
    return fabs(error);
}

static void within_three_percent_and_the_worst_improves(void **state)
{
    size_t worst_row = 0;
    double worst = 0;
    for (size_t row = 0; row < COUNT(table); row++) {
        const double error = deviation(row, 64);
        assert_true(error < 0.03);
        worst_row = error > worst ? row : worst_row;
        worst = fmax(worst, error);
    }
    assert_true(deviation(worst_row, 128) < worst);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(within_three_percent_and_the_worst_improves)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
