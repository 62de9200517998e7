/* Holds a vector and a scalar for each cell on the host: the velocity and the pressure of a flow,
 * or in their places a flux and a potential. Each rank has its slab of slices. */
#ifndef VF_FIELDS_HOST_FIELD_H
#define VF_FIELDS_HOST_FIELD_H

#include "fields/field.h"

typedef struct {
    float velocity[3], pressure;
} vf_field_cell;

typedef struct {
    vf_part flowing;
    vf_numbering numbers;
    vf_field_cell *cells; /* The cells are in x-fastest order. */
    vf_part pores;        /* This mask includes closed pores, and is in the image's voxels. */
} vf_field;

/* Between these two, the caller fills in the cells of this rank's part of the domain, in x-fastest
 * order. Every rank calls them. The field must not be moved, and the caller frees it, after a
 * failure too. */
vf_status vf_field_begin(vf_context *context, const vf_domain *domain, const vf_part *pores,
                         vf_field *field);
vf_status vf_field_finish(vf_context *context, const vf_domain *domain, vf_field *field);
void vf_field_free(vf_field *field);

typedef enum {
    VF_ARRAY_VELOCITY,
    VF_ARRAY_PRESSURE,
    VF_ARRAY_PHASE,
    VF_ARRAY_COUNT
} vf_field_array;
typedef enum { VF_PHASE_SOLID, VF_PHASE_FLOWING, VF_PHASE_CLOSED } vf_phase;

uint64_t vf_field_slice_bytes(const vf_field *field, vf_field_array array);
/* Fills in every voxel of slice z of this rank's slab. Outside the flow, the velocity is 0 and the
 * pressure NaN. */
void vf_field_slice(const vf_field *field, vf_field_array array, int64_t z, void *slice);

/* Copies out a whole array, which lives as long as the arena `root`. It works on one rank only. */
vf_status vf_field_keep(vf_context *context, const vf_field *field, vf_field_array array,
                        void *root, const float **kept);

/* `at` is in this rank's slab. The cell is NULL outside the flow. */
const vf_field_cell *vf_field_cell_at(const vf_field *field, const int64_t at[3]);
vf_phase vf_field_phase_at(const vf_field *field, const int64_t at[3]);

#endif
