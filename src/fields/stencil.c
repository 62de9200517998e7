/* Holds a stencil on a device. */
#include "fields/stencil.h"

vf_status vf_stencil_create(vf_device *device, const vf_stencil_table *table, vf_stencil *stencil)
{
    *stencil = (vf_stencil){0};
    for (int word = 0; word < VF_STENCIL_WORDS; word++)
        VF_TRY(vf_buffer_create(device, VF_ELEMENT_INDEX, table->cells, table->codes[word],
                                &stencil->codes[word]));
    VF_TRY(vf_buffer_create(device, VF_ELEMENT_INDEX,
                            (uint64_t)table->cells / VF_GROUP * VF_STENCIL_FACES, table->bases,
                            &stencil->bases));
    return vf_buffer_create(device, VF_ELEMENT_INDEX, table->far_count, table->far, &stencil->far);
}

void vf_stencil_free(vf_stencil *stencil)
{
    for (int word = 0; word < VF_STENCIL_WORDS; word++)
        vf_buffer_free(&stencil->codes[word]);
    vf_buffer_free(&stencil->bases);
    vf_buffer_free(&stencil->far);
}

uint64_t vf_stencil_bytes(const vf_stencil *stencil)
{
    return VF_STENCIL_WORDS * vf_buffer_bytes(&stencil->codes[0]) +
           vf_buffer_bytes(&stencil->bases) + vf_buffer_bytes(&stencil->far);
}

vf_stencil_arguments vf_stencil_of(const vf_stencil *stencil)
{
    return (vf_stencil_arguments){
        {&stencil->codes[0], &stencil->codes[1]}, &stencil->bases, &stencil->far};
}
