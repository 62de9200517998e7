/* A stencil is the table by which a kernel finds the six neighbours of each cell in a scalar field.
 * kernels/scalar/neighbours.h says what it holds. */
#ifndef VF_FIELDS_STENCIL_H
#define VF_FIELDS_STENCIL_H

#include "backends/launch.h"
#include "domain/stencil_table.h"

typedef struct {
    vf_buffer codes[VF_STENCIL_WORDS], bases, far;
} vf_stencil;

/* Copies a table to a device. The caller frees the stencil, after a failure too. */
vf_status vf_stencil_create(vf_device *device, const vf_stencil_table *table, vf_stencil *stencil);
void vf_stencil_free(vf_stencil *stencil);
uint64_t vf_stencil_bytes(const vf_stencil *stencil);

/* Returns the stencil as the kernels take it. */
vf_stencil_arguments vf_stencil_of(const vf_stencil *stencil);

#endif
