/* Reads a scalar field at a cell's six neighbours, and keeps its ghost cells up to date. */
#ifndef VF_KERNELS_SCALAR_STENCIL_H
#define VF_KERNELS_SCALAR_STENCIL_H

#include "dialect/dialect.h"
#include "kernels/scalar/neighbours.h"

VF_FN void vf_kernel_pack_ghosts(vf_args args, uint item)
{
    VF_STORE(args, VF_GHOSTS_VALUES, item,
             VF_LOAD(args, VF_GHOSTS_FIELD, VF_LOAD_INDEX(args, VF_GHOSTS_SOURCES, item)));
}

VF_FN void vf_kernel_unpack_ghosts(vf_args args, uint item)
{
    VF_STORE(args, VF_GHOSTS_FIELD, VF_INTEGER(args, VF_GHOSTS_FIRST_GHOST) + item,
             VF_LOAD(args, VF_GHOSTS_VALUES, item));
}

/* Returns the value behind a face of a cell whose value is `own`. Nothing flows through a solid, a
 * wall or a slip face, and the field is 0 on a mirror face. */
VF_FN scalar vf_stencil_read(vf_args args, int buffer_index, uint cell, int face, scalar own)
{
    const uint neighbour = vf_stencil_neighbour(args, cell, face);
    if (neighbour < VF_NEIGHBOUR_MIRROR)
        return VF_LOAD(args, buffer_index, neighbour);
    return neighbour == VF_NEIGHBOUR_MIRROR ? -own : own;
}

/* Takes one explicit step of diffusion, which is stable up to a diffusivity of 1/6. */
VF_FN void vf_kernel_diffuse(vf_args args, uint cell)
{
    const scalar own = VF_LOAD(args, VF_DIFFUSE_FROM, cell);
    scalar laplacian = VF_EMPTY_SUM;
    VF_UNROLL
    for (int face = 0; face < VF_STENCIL_FACES; face++)
        laplacian += vf_stencil_read(args, VF_DIFFUSE_FROM, cell, face, own) - own;
    VF_STORE(args, VF_DIFFUSE_TO, cell, own + VF_NUMBER(args, VF_DIFFUSE_DIFFUSIVITY) * laplacian);
}

#endif
