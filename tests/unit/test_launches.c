/* A launch with the wrong arguments is refused, and says which. Fields count their own bytes. */
#include "fields/stencil.h"
#include "support/masks.h"

static vf_context *context;
static vf_device device;

static void check_refused(vf_launch launch, const char *message)
{
    assert_int_equal(vf_device_launch(&device, &launch), VF_DEVICE_FAILURE);
    assert_string_equal(vf_context_message(context), message);
}

static void a_missing_or_mistyped_buffer_is_named(void **state)
{
    vf_buffer floats, indices, unmade = {0};
    assert_ok(vf_buffer_create(&device, VF_ELEMENT_F32, 64, NULL, &floats));
    assert_ok(vf_buffer_create(&device, VF_ELEMENT_INDEX, 64, NULL, &indices));
    const vf_precision f32 = VF_PRECISION_F32;
    check_refused(VF_LAUNCH(VF_KERNEL_FMA, f32, 32, &(vf_fma_arguments){.from = &floats}),
                  "vf_kernel_fma cannot be launched in f32: its argument `to` is missing");
    check_refused(VF_LAUNCH(VF_KERNEL_FMA, f32, 32, &(vf_fma_arguments){&unmade, .to = &floats}),
                  "vf_kernel_fma cannot be launched in f32: its argument `from` is missing");
    check_refused(VF_LAUNCH(VF_KERNEL_FMA, f32, 32, &(vf_fma_arguments){&floats, .to = &indices}),
                  "vf_kernel_fma cannot be launched in f32: its argument `to` must hold f32");
    check_refused(
        VF_LAUNCH(VF_KERNEL_LEVEL, VF_PRECISION_F16, 32, &(vf_level_arguments){&floats, 1}),
        "vf_kernel_level cannot be launched in f16: its argument `rest` must hold f16");
    check_refused(VF_LAUNCH(VF_KERNEL_SWAP, f32, 32, &(vf_swap_arguments){.swaps = &indices}),
                  "vf_kernel_swap cannot be launched in f32: its argument `f` is missing");
    check_refused(
        VF_LAUNCH(VF_KERNEL_FMA, f32, 32, &(vf_level_arguments){&floats, 1}),
        "vf_kernel_fma cannot be launched in f32: its argument `struct` is another kernel's");
    assert_int_equal(vf_buffer_copy(&floats, &indices), VF_DEVICE_FAILURE);
    vf_buffer_free(&floats);
    vf_buffer_free(&indices);
}

/* The third of the row's four voxels is solid. Its ends are joined through the halo. */
static void a_stencil_tells_every_kind_of_neighbour(void **state)
{
    vf_box box = {{VF_FACE_PERIODIC, VF_FACE_SLIP, VF_FACE_MIRROR}, .loops_back = true};
    box.walled[1][0] = true;
    vf_part pores;
    vf_domain domain;
    vf_stencil_table table;
    vf_cell_field field;
    assert_ok(vf_part_create(context, (int64_t[]){4, 1, 1}, NULL, &pores));
    pores.mask.bits[0] = 1 | 2 | 8;
    assert_ok(vf_domain_build(context, &pores, &box, &domain));
    assert_ok(vf_stencil_table_build(context, &domain, &box, &table));
    const vf_arguments stencil = vf_stencil_table_arguments(&table);
    const uint32_t first = vf_cells_at(&domain.numbers, (int64_t[3]){0}),
                   second = vf_cells_at(&domain.numbers, (int64_t[3]){1});
    const uint32_t expected[VF_STENCIL_FACES] = {VF_NEIGHBOUR_SOLID,  first,
                                                 VF_NEIGHBOUR_SLIP,   VF_NEIGHBOUR_WALL,
                                                 VF_NEIGHBOUR_MIRROR, VF_NEIGHBOUR_MIRROR};
    for (int face = 0; face < VF_STENCIL_FACES; face++)
        assert_int_equal(vf_stencil_neighbour(&stencil, second, face), expected[face]);
    assert_in_range(vf_stencil_neighbour(&stencil, first, 1), domain.padded_cells,
                    domain.padded_cells + 1);

    /* Each of the two ghost cells has a value, an index, and a place in both messages. */
    assert_ok(vf_cell_field_create_scalar(&device, &domain, VF_PRECISION_F64, "a test", &field));
    assert_int_equal(vf_cell_field_bytes(&field), 8 * domain.padded_cells + 2 * (8 + 4 + 16));
    vf_cell_field_free(&field);
    vf_stencil_table_free(&table);
    vf_domain_free(&domain);
    vf_part_free(&pores);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_missing_or_mistyped_buffer_is_named),
                                       cmocka_unit_test(a_stencil_tells_every_kind_of_neighbour)};
    context = vf_context_create();
    assert_ok(vf_context_set_backend(context, "reference", VF_DEVICE_DEFAULT));
    assert_ok(vf_device_open_chosen(context, VF_PRECISION_F32, &device));
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    vf_device_close(&device);
    vf_context_free(context);
    return failures;
}
