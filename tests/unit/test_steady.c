/* The steady solver's grids, guesses and recovery from trouble. */
#include "image/binning.h"
#include "image/morphology/opening.h"
#include "models/flow/steady/grids.h"
#include "models/flow/steady/guess.h"
#include "models/flow/steady/steady.h"
#include "support/masks.h"

static int pores_in_cube(sample s, const int64_t first[3], int side, bool repeats_last)
{
    int pores = 0;
    for (int i = 0; i < side * side * side; i++) {
        int64_t at[3] = {first[0] + i % side, first[1] + i / side % side,
                         first[2] + i / side / side};
        bool is_inside = true;
        for (int axis = 0; axis < 3; axis++) {
            at[axis] -= repeats_last && at[axis] == s.size[axis];
            is_inside &= at[axis] >= 0 && at[axis] < s.size[axis];
        }
        pores += !is_inside || !VOXEL(s, at[0], at[1], at[2]);
    }
    return pores;
}

static bool is_wide(sample s, int64_t x, int64_t y, int64_t z)
{
    const vf_extent all = vf_extent_at((int64_t[3]){0}, s.size);
    for (int i = 0; i < 27; i++) {
        const int64_t centre[3] = {x - 1 + i % 3, y - 1 + i / 3 % 3, z - 1 + i / 9};
        if (vf_extent_holds(&all, centre) &&
            pores_in_cube(s, (int64_t[]){centre[0] - 1, centre[1] - 1, centre[2] - 1}, 3, false) ==
                27)
            return true;
    }
    return false;
}

static void binning_and_opening_match_their_definitions(void **state)
{
    static const int64_t sizes[][3] = {
        {129, 6, 5}, {64, 7, 1}, {191, 1, 4}, {1, 9, 9}, {130, 4, 4}};
    vf_context *context = vf_context_create();
    for (size_t i = 0; i < 2 * COUNT(sizes); i++) {
        const int64_t *size = sizes[i / 2];
        const sample s = sample_random(size[0], size[1], size[2], i % 2 ? 0.9 : 0.45, i);
        vf_part pores = part_of(context, s), binned;
        vf_mask wide;
        assert_ok(vf_part_bin(context, &pores, &binned));
        assert_ok(vf_mask_find_wide(context, &pores.mask, &wide));
        uint64_t count = 0;
        EACH_VOXEL(binned.mask, x, y, z) {
            const bool is_pore = pores_in_cube(s, (int64_t[]){2 * x, 2 * y, 2 * z}, 2, true) >= 4;
            assert_int_equal(vf_mask_get(&binned.mask, (int64_t[]){x, y, z}), is_pore);
            count += is_pore;
        }
        assert_int_equal(vf_mask_count(context, &binned.mask), count);
        EACH_VOXEL(s, x, y, z)
            assert_int_equal(vf_mask_get(&wide, (int64_t[]){x, y, z}), is_wide(s, x, y, z));
        vf_mask_free(&wide);
        vf_part_free(&binned);
        vf_part_free(&pores);
        free(s.voxels);
    }
    vf_context_free(context);
}

typedef struct {
    vf_context *context;
    vf_device device;
    vf_grids grids;
    vf_steady_state state;
    vf_steady_solve solve;
} flow;

/* Starts the sample's own grid at rest, and frees the sample. */
static flow *flow_make(sample s, int most_grids, double viscosity, double tolerance)
{
    flow *f = calloc(1, sizeof *f);
    vf_grid *grid = f->grids.levels;
    f->context = vf_context_create();
    vf_part pores = part_of(f->context, s);
    free(s.voxels);
    const vf_grid_plan plan = {&pores,
                               1,
                               {.face = {VF_FACE_MIRROR, VF_FACE_WALL, VF_FACE_PERIODIC}},
                               .precision = VF_PRECISION_F32,
                               .most_grids = most_grids};
    assert_ok(vf_grids_prepare(f->context, &plan, &f->grids));
    vf_part_free(&pores);
    assert_ok(vf_device_open_on(f->context, vf_registry_find("cpu"), &f->device));
    assert_ok(vf_grid_load(&f->device, plan.precision, grid));
    assert_ok(vf_solver_start(&grid->solver, &(vf_flow){.viscosity = viscosity, .force = {1e-5}}));
    f->state.convergence = vf_convergence_start(viscosity);
    f->solve =
        (vf_steady_solve){&grid->solver,
                          &grid->residual,
                          {.is_accelerated = true, .tolerance = tolerance, .max_steps = 20000},
                          &f->state,
                          .name = "x"};
    return f;
}

static double flow_solve(flow *f)
{
    assert_ok(vf_steady_advance(&f->solve, INFINITY));
    assert_true(vf_steady_has_converged(&f->solve));
    return f->state.convergence.estimate.flow[0];
}

static void flow_free(flow *f)
{
    vf_grids_free(&f->grids);
    vf_device_close(&f->device);
    vf_context_free(f->context);
    free(f);
}

/* Staggered posts stand in a flat channel. */
static sample posts(int64_t length, double radius)
{
    const sample s = sample_filled(length, length / 2, 1, 0);
    EACH_VOXEL(s, x, y, z)
        VOXEL(s, x, y, z) =
            hypot((double)(x % 32) - 15, (double)((y + x / 32 * 16) % 32) - 15) < radius;
    return s;
}

static void an_unstable_correction_backs_off_to_the_same_answer(void **state)
{
    flow *usual = flow_make(sample_random(40, 10, 8, 0.8, 1), 1, 0.1, 1e-4);
    flow *reckless = flow_make(sample_random(40, 10, 8, 0.8, 1), 1, 0.1, 1e-4);
    reckless->state.convergence.safe_share = 30;
    assert_near(flow_solve(reckless), flow_solve(usual), 2e-4);
    assert_true(reckless->state.convergence.safe_share < 5);
    flow_free(usual);
    flow_free(reckless);
}

static void a_steady_flow_stays_steady_at_another_viscosity(void **state)
{
    flow *f = flow_make(sample_random(20, 10, 8, 0.8, 2), 1, 0.1, 2e-5);
    f->solve.goal.settles_field = true;
    const double expected = flow_solve(f);
    vf_solver *solver = f->solve.solver;
    assert_ok(vf_residual_correct_now(f->solve.residual, solver, 0, 0.7, 1));
    for (int step = 0; step < 10; step++) {
        vf_totals totals;
        assert_ok(vf_solver_survey(solver, &totals));
        assert_near(totals.velocity[0] * 0.7 / 1e-5, expected, 2e-4);
    }
    flow_free(f);
}

static void a_nearby_flow_saves_steps_and_changes_no_answer(void **state)
{
    flow *nearby = flow_make(posts(128, 10), 1, 1, 1e-3);
    flow *fresh = flow_make(posts(128, 10.3), 1, 1, 1e-3);
    flow *guessed = flow_make(posts(128, 10.3), 1, vf_steady_starting_viscosity(1), 1e-3);
    vf_guess guess;
    flow_solve(nearby);
    assert_ok(vf_guess_take(nearby->solve.solver, &guess));
    assert_ok(vf_guess_start(&guess, guessed->solve.solver));
    guessed->state.convergence.viscosity =
        vf_guess_viscosity(&guess, guessed->solve.solver->domain);
    assert_near(flow_solve(guessed), flow_solve(fresh), 1e-3);
    print_message("%d steps from the guess, and %d from rest\n", (int)guessed->solve.solver->steps,
                  (int)fresh->solve.solver->steps);
    assert_true(3 * guessed->solve.solver->steps < 2 * fresh->solve.solver->steps);
    vf_guess_free(&guess);
    flow_free(nearby);
    flow_free(fresh);
    flow_free(guessed);
}

static int count_grids(sample s)
{
    flow *f = flow_make(s, VF_MAX_GRIDS, 1, 1);
    const int count = f->grids.count;
    flow_free(f);
    return count;
}

static void coarse_grids_are_used_only_where_they_resemble_the_sample(void **state)
{
    assert_int_equal(count_grids(posts(768, 10)), 3);
    assert_int_equal(count_grids(posts(128, 10)), 1);
    assert_int_equal(count_grids(sample_random(40, 40, 40, 0.7, 1)), 1);
    for (int thickness = 1; thickness <= 4; thickness += 3) {
        /* Binning closes the holes in the thick walls, and erases the thin walls' slim pillars. */
        const sample s = sample_filled(64, 32, 32, 0);
        EACH_VOXEL(s, x, y, z)
            VOXEL(s, x, y, z) =
                thickness > 1 ? x % 32 < thickness && (y != 9 || z != 9) : x % 4 == 0 && y % 4 == 0;
        assert_int_equal(count_grids(s), 1);
    }
}

static void no_aggregate_spans_a_narrow_throat(void **state)
{
    for (int width = 1; width <= 2; width++) {
        const sample s = sample_filled(12, 12, 12, 0);
        EACH_VOXEL(s, x, y, z)
            VOXEL(s, x, y, z) =
                (x == 5 || x == 6) && (y < 5 || y >= 5 + width || z < 5 || z >= 5 + width);
        flow *f = flow_make(s, 1, 1, 1);
        const vf_grid *grid = f->grids.levels;
        const uint32_t *group_of = grid->aggregates.cells.group_of;
        assert_int_equal(grid->aggregates.cells.count, 27 + 9);
        assert_int_not_equal(group_of[vf_cells_at(&grid->domain.numbers, (int64_t[]){4, 5, 5})],
                             group_of[vf_cells_at(&grid->domain.numbers, (int64_t[]){7, 5, 5})]);
        flow_free(f);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(binning_and_opening_match_their_definitions),
        cmocka_unit_test(an_unstable_correction_backs_off_to_the_same_answer),
        cmocka_unit_test(a_steady_flow_stays_steady_at_another_viscosity),
        cmocka_unit_test(a_nearby_flow_saves_steps_and_changes_no_answer),
        cmocka_unit_test(coarse_grids_are_used_only_where_they_resemble_the_sample),
        cmocka_unit_test(no_aggregate_spans_a_narrow_throat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
