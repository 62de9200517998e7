/* Checks that a device applies a stencil to a scalar field correctly. */
#include "diagnostics/stencil_check.h"

#include "base/memory.h"
#include "base/random.h"
#include "diagnostics/comparison.h"
#include "domain/partition.h"
#include "fields/slices.h"
#include "fields/stencil.h"

#include <stdlib.h>

/* The values start with eight bits, and each step adds three. */
enum { NX = 13, NY = 11, NZ = 9, VOXELS = NX * NY * NZ, STEPS = 4 };
#define DIFFUSIVITY 0.125
static const int64_t whole[3] = {NX, NY, NZ};

typedef struct {
    double dense[VOXELS], next[VOXELS]; /* A solid voxel is NaN. */
    double own[VOXELS];                 /* This rank's cells are here, in x-fastest order. */
    vf_part pores;
    vf_domain domain;
    vf_stencil_table table;
    vf_stencil stencil;
    vf_cell_field fields[2];
} trial;

static int64_t index_of(const int64_t at[3])
{
    return at[0] + NX * (at[1] + NY * at[2]);
}

static double dense_neighbour(const double *dense, const vf_box *box, int64_t voxel, int axis,
                              int step)
{
    int64_t at[3] = {voxel % NX, voxel / NX % NY, voxel / NX / NY};
    at[axis] += step;
    if ((at[axis] < 0 || at[axis] == whole[axis]) && box->face[axis] != VF_FACE_PERIODIC)
        return box->face[axis] == VF_FACE_MIRROR ? -dense[voxel] : dense[voxel];
    at[axis] = (at[axis] + whole[axis]) % whole[axis];
    return isnan(dense[index_of(at)]) ? dense[voxel] : dense[index_of(at)];
}

static void diffuse_densely(trial *t, const vf_box *box)
{
    for (int64_t voxel = 0; voxel < VOXELS; voxel++) {
        double laplacian = -VF_STENCIL_FACES * t->dense[voxel];
        for (int face = 0; face < VF_STENCIL_FACES; face++)
            laplacian += dense_neighbour(t->dense, box, voxel, face / 2, face % 2 ? -1 : 1);
        t->next[voxel] = t->dense[voxel] + DIFFUSIVITY * laplacian;
    }
    memcpy(t->dense, t->next, sizeof t->dense);
}

/* Marks the pores of this rank's part, and lists their values in `to`. */
static void take_own(trial *t, double *to)
{
    const vf_extent *own = &t->pores.own;
    for (int64_t voxel = 0; voxel < VOXELS; voxel++) {
        const int64_t at[3] = {voxel % NX, voxel / NX % NY, voxel / NX / NY};
        if (!vf_extent_holds(own, at) || isnan(t->dense[voxel]))
            continue;
        *vf_mask_row(&t->pores.mask, at[1] - own->begin[1], at[2] - own->begin[2]) |=
            (uint64_t)1 << (at[0] - own->begin[0]);
        *to++ = t->dense[voxel];
    }
}

static vf_status start(trial *t, vf_device *device, vf_precision precision, const vf_box *box)
{
    uint64_t random = 3;
    for (int64_t voxel = 0; voxel < VOXELS; voxel++) {
        const uint64_t bits = vf_random_bits(&random);
        t->dense[voxel] = bits % 4 ? (double)(bits >> 56) : NAN;
    }
    VF_TRY(vf_part_create(device->context, whole, NULL, &t->pores));
    take_own(t, t->own);
    VF_TRY(vf_partition_balance(device->context, &t->pores));
    VF_TRY(vf_domain_number(device->context, &t->pores, box, &t->domain));
    VF_TRY(vf_stencil_table_build(device->context, &t->domain, box, &t->table));
    VF_TRY(vf_stencil_create(device, &t->table, &t->stencil));
    for (int i = 0; i < 2; i++) {
        VF_TRY(vf_cell_field_create_scalar(device, &t->domain, precision, "the self-test",
                                           &t->fields[i]));
        VF_TRY(vf_buffer_fill(&t->fields[i].buffers[0], NAN));
    }
    return vf_device_prepare(device, VF_KERNEL_DIFFUSE, precision);
}

/* The sample is small enough to be one run of slices. */
static vf_status run(trial *t, vf_device *device, vf_precision precision, const vf_box *box,
                     double *error)
{
    VF_TRY(start(t, device, precision, box));
    vf_slices slices = {.field = &t->fields[0]};
    vf_slices_next(&slices);
    take_own(t, t->own);
    vf_values_narrow(precision, slices.cells, t->own);
    VF_TRY(vf_slices_write(&slices, t->own));
    for (int step = 0; step < STEPS; step++) {
        vf_cell_field *from = &t->fields[step % 2], *to = &t->fields[1 - step % 2];
        const vf_launch launch =
            VF_LAUNCH(VF_KERNEL_DIFFUSE, precision, t->domain.padded_cells,
                      &(vf_diffuse_arguments){vf_stencil_of(&t->stencil), &from->buffers[0],
                                              &to->buffers[0], DIFFUSIVITY});
        VF_TRY(vf_cell_field_exchange(from));
        VF_TRY(vf_device_launch(device, &launch));
        diffuse_densely(t, box);
    }
    VF_TRY(vf_slices_read(&slices, t->own));
    vf_values_widen(precision, slices.cells, t->own);
    take_own(t, t->next);
    for (uint32_t cell = 0; cell < slices.cells; cell++)
        *error = vf_error_worse(*error, fabs(t->own[cell] - t->next[cell]));
    return VF_OK;
}

vf_status vf_check_stencil(vf_device *device, vf_precision precision, double *error)
{
    const vf_box boxes[] = {
        {.face = {VF_FACE_PERIODIC, VF_FACE_MIRROR, VF_FACE_WALL}},
        {.face = {VF_FACE_MIRROR, VF_FACE_SLIP, VF_FACE_PERIODIC}},
        {{VF_FACE_PERIODIC, VF_FACE_PERIODIC, VF_FACE_MIRROR}, .loops_back = true}};
    vf_status status = VF_OK;
    for (size_t i = 0; i < VF_COUNT(boxes) && status == VF_OK; i++) {
        trial *t = NULL;
        VF_TRY(VF_ALLOCATE(device->context, t, 1, "the self-test"));
        status = run(t, device, precision, &boxes[i], error);
        vf_cell_field_free(&t->fields[0]);
        vf_cell_field_free(&t->fields[1]);
        vf_stencil_free(&t->stencil);
        vf_stencil_table_free(&t->table);
        vf_domain_free(&t->domain);
        vf_part_free(&t->pores);
        free(t);
    }
    return status;
}
