/* The lattice and the collision, against the moments that the theory asks of them. */
#define VF_F64
#include "base/random.h"
#include "physics/collision.h"
#include "support/support.h"

/* Σ f c_a c_b ..., over the listed axes, with the rest weights put back. */
static double moment(const double f[VF_Q], const int *axes, int order)
{
    double sum = 0;
    for (int q = 0; q < VF_Q; q++) {
        double term = f[q] + vf_weight(q);
        for (int i = 0; i < order; i++)
            term *= vf_velocity(q, axes[i]);
        sum += term;
    }
    return sum;
}

static void lattice_is_isotropic_to_fourth_order(void **state)
{
    const double rest[VF_Q] = {0};
    assert_near(moment(rest, NULL, 0), 1, 1e-15);
    for (int code = 0; code < 81; code++) {
        const int a[4] = {code % 3, code / 3 % 3, code / 9 % 3, code / 27};
        const int pairs = (a[0] == a[1] && a[2] == a[3]) + (a[0] == a[2] && a[1] == a[3]) +
                          (a[0] == a[3] && a[1] == a[2]);
        assert_true(fabs(moment(rest, a, 2) - (a[0] == a[1]) / 3.0) < 1e-15);
        assert_true(fabs(moment(rest, a, 4) - pairs / 9.0) < 1e-15);
    }
    for (int q = 0; q < VF_Q; q++)
        for (int axis = 0; axis < 3; axis++)
            assert_int_equal(vf_velocity(vf_opposite(q), axis), -vf_velocity(q, axis));
}

static void check_collision(bool inertia)
{
    const vf_fluid fluid = {1.3, 0.7, {0.003, -0.002, 0.005}, 0};
    double before[VF_Q], after[VF_Q], u[3];
    uint64_t seed = 1;
    for (int q = 0; q < VF_Q; q++)
        before[q] = after[q] = vf_weight(q) * (vf_random_unit(&seed) - 0.4);
    vf_collide_trt(after, fluid, inertia, u);

    const double density = moment(before, NULL, 0), *g = fluid.force;
    assert_near(moment(after, NULL, 0), density, 1e-14);
    for (int a = 0; a < 3; a++) {
        assert_near(moment(after, &a, 1), moment(before, &a, 1) + g[a], 1e-12);
        assert_near(u[a], moment(before, &a, 1) + g[a] / 2, 1e-12);
        for (int b = 0; b < 3; b++) {
            const int ab[2] = {a, b};
            const double omega = fluid.relaxation_even, stress = moment(before, ab, 2);
            const double equilibrium = (a == b) * density / 3 + inertia * u[a] * u[b];
            const double source = inertia * (1 - omega / 2) * (u[a] * g[b] + u[b] * g[a]);
            assert_near(moment(after, ab, 2), stress + omega * (equilibrium - stress) + source,
                        1e-11);
        }
    }
}

static void stokes_collision_has_the_right_moments(void **state)
{
    check_collision(false);
}

static void navier_stokes_collision_has_the_right_moments(void **state)
{
    check_collision(true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lattice_is_isotropic_to_fourth_order),
        cmocka_unit_test(stokes_collision_has_the_right_moments),
        cmocka_unit_test(navier_stokes_collision_has_the_right_moments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
