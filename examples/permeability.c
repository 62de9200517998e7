/* The permeability of an array in memory, through the C API: a slit 10 voxels wide. */
#include <stdio.h>
#include <voxflow.h>

int main(void)
{
    enum { NX = 8, NY = 16 };
    uint8_t voxels[NY][NX];
    for (int y = 0; y < NY; y++)
        for (int x = 0; x < NX; x++)
            voxels[y][x] = y < 3 || y > 12;

    vf_context *context = vf_context_create();
    if (!context)
        return 1;
    vf_perm_options options = VF_PERM_OPTIONS;
    options.pore = &(vf_value_range){0, 0};
    options.pore_count = 1;
    options.axes = VF_AXIS_X;

    vf_image *image = NULL;
    vf_perm_result *result = NULL;
    vf_status status = vf_image_wrap(context, voxels, VF_UINT8, (int64_t[]){NX, NY, 1}, &image);
    if (status == VF_OK)
        status = vf_perm(context, image, &options, &result);
    if (status == VF_OK)
        printf("k = %.2f voxel²\n", result->axis[0]->k_voxel2);
    else
        fprintf(stderr, "%s\n", vf_context_message(context));

    vf_perm_result_free(result);
    vf_image_free(image);
    vf_context_free(context);
    return vf_status_exit_code(status);
}
