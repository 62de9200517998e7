/* The tables of options, from which the command's flags and Python's bindings are made. */
#include "support/support.h"

#include <stdio.h>
#include <string.h>

static const char *const studies[] = {"perm",        "batch", "rev", "conduct", "conduct_batch",
                                      "conduct_rev", "info",  "run", "tunnel",  "flood"};

static size_t size_of_kind(vf_option_kind kind)
{
    switch (kind) {
    case VF_OPTION_SWITCH:
    case VF_OPTION_BYTE_ORDER:
        return sizeof(bool);
    case VF_OPTION_CHOICE:
    case VF_OPTION_PRECISION:
    case VF_OPTION_AXES:
        return sizeof(int);
    case VF_OPTION_SIZE:
        return sizeof(int64_t[3]);
    case VF_OPTION_VOXEL_SIDES:
        return sizeof(double[3]);
    case VF_OPTION_CYLINDER:
        return sizeof(vf_cylinder);
    case VF_OPTION_CROP:
        return sizeof(vf_crop);
    default:
        return 8;
    }
}

static void every_row_fits_its_field_and_shares_it_with_no_other(void **state)
{
    for (size_t s = 0; s < COUNT(studies); s++) {
        assert_non_null(vf_option_at(studies[s], 0));
        const vf_option *row = NULL;
        for (size_t i = 0; (row = vf_option_at(studies[s], i)); i++) {
            assert_int_equal(row->size, size_of_kind(row->kind));
            assert_true(row->offset > 0 && row->offset + row->size <= row->owner_size);
            assert_int_equal(
                row->count_offset > 0,
                row->kind == VF_OPTION_VALUE_LIST || row->kind == VF_OPTION_COUNT_LIST ||
                    row->kind == VF_OPTION_SETTING_LIST || row->kind == VF_OPTION_PHASE_LIST ||
                    row->kind == VF_OPTION_NUMBER_LIST || row->kind == VF_OPTION_PRESSURE_LIST ||
                    row->kind == VF_OPTION_VISCOSITY_LIST);
            assert_int_equal(!row->value_name, row->kind == VF_OPTION_SWITCH);
            for (size_t j = 0; j < i; j++) {
                const vf_option *other = vf_option_at(studies[s], j);
                assert_false(strcmp(row->owner, other->owner) == 0 && row->offset == other->offset);
                assert_false(row->flag && other->flag && strcmp(row->flag, other->flag) == 0);
            }
        }
    }
    assert_null(vf_option_at("permeability", 0));
    assert_null(vf_option_at(NULL, 0));
}

static void the_help_lists_every_flag_in_the_tables_order(void **state)
{
    for (size_t s = 0; s < COUNT(studies); s++) {
        if (strcmp(studies[s], "conduct_rev") == 0) /* Its help points to that of conduct. */
            continue;
        const char *command = strcmp(studies[s], "batch") == 0           ? "perm"
                              : strcmp(studies[s], "conduct_batch") == 0 ? "conduct"
                                                                         : studies[s];
        const char *rest = shell("voxflow %s --help", command).out;
        const vf_option *row = NULL;
        for (size_t i = 0; (row = vf_option_at(studies[s], i)); i++) {
            if (!row->flag)
                continue;
            char line[64];
            snprintf(line, sizeof line, "\n  %s ", row->flag);
            assert_contains(rest, line);
            rest = strstr(rest, line);
            assert_contains(rest, row->help);
        }
    }
}

static void a_result_keeps_its_own_copy_of_the_options_with_their_defaults(void **state)
{
    char folder[] = "out";
    vf_perm_result *result =
        sample_solve(sample_slit(2, 2),
                     OPTIONS(.axes = VF_AXIS_X, .out_folder = folder, .omit_field_files = true));
    folder[0] = 'X';
    const vf_perm_options *used = result->options;
    assert_string_equal(used->out_folder, "out");
    assert_true(used->pore_count == 1 && used->pore[0].high == 0);
    assert_true(used->tolerance == 1e-3 && used->max_steps == 1000000 && used->refine == 1);
    assert_true(used->checkpoint_seconds == 600 && used->settle_field);
    assert_true(used->fluid_viscosity == 1e-3 && used->pressure_gradient == 1e3);
    vf_perm_result_free(result);
}

static void a_repeated_list_grows_and_is_not_called_ignored(void **state)
{
    file_write("three.raw", (uint8_t[]){0, 1, 2, 2}, 4);
    const outcome run = shell("voxflow info three.raw --size 2x2 --pore 0 --pore 1 --json");
    assert_true(number_at(run, "phases.0.porosity") == 0.5);
    assert_null(strstr(run.err, "ignored"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_repeated_list_grows_and_is_not_called_ignored),
        cmocka_unit_test(every_row_fits_its_field_and_shares_it_with_no_other),
        cmocka_unit_test(the_help_lists_every_flag_in_the_tables_order),
        cmocka_unit_test(a_result_keeps_its_own_copy_of_the_options_with_their_defaults)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
