/* A field holds some values for each cell of a domain, on a device. It owns its buffers and its
 * halo, and kernels borrow them. slices.h moves any field to the host, and snapshot.h to a file. */
#ifndef VF_FIELDS_FIELD_H
#define VF_FIELDS_FIELD_H

#include "domain/domain.h"
#include "fields/halo.h"

typedef enum {
    VF_FIELD_POPULATIONS, /* kernels/lattice/layout.h has their layout. */
    VF_FIELD_SCALARS,     /* Each value has a buffer, in which a cell's number is its index. */
    VF_FIELD_LISTED       /* The buffers hold only some cells. The others count as 0. */
} vf_field_layout;

typedef struct {
    const char *name; /* Messages use this, as in "the flow". */
    vf_device *device;
    const vf_domain *domain;
    vf_field_layout layout;
    vf_precision precision; /* The values are stored in this precision. */
    int values; /* Each cell has this many values. A field that has not been made has none. */
    vf_buffer buffers[VF_POPULATION_BUFFERS];
    uint32_t *listed_cells; /* The cells are in ascending order. */
    vf_halo halo;
} vf_cell_field;

/* These make a field whose values are not yet set. It must not be moved. The caller frees it, after
 * a failure too, and before the domain and the device. Freeing a zeroed one does nothing.
 *
 * The first two fields have a halo, and need the domain's tables. That of the populations trades
 * the slots of each halo link. That of a scalar fills its ghost cells, which follow the padded
 * cells, and which stencil.h finds. */
vf_status vf_cell_field_create_populations(vf_device *device, const vf_domain *domain,
                                           vf_precision precision, const char *name,
                                           vf_cell_field *field);
vf_status vf_cell_field_create_scalar(vf_device *device, const vf_domain *domain,
                                      vf_precision precision, const char *name,
                                      vf_cell_field *field);
/* This one has up to ten scalars, each with a ghost cell for every halo link, in the links' order.
 * vf_halo_refresh_ghosts() fills those of any of its buffers. It needs the domain's tables too. */
vf_status vf_cell_field_create_linked(vf_device *device, const vf_domain *domain,
                                      vf_precision precision, const char *name, int values,
                                      vf_cell_field *field);
/* This one has up to ten scalars for each cell, and no halo. It holds only the `count` ascending
 * `cells`, unless that is NULL. */
vf_status vf_cell_field_create_local(vf_device *device, const vf_domain *domain,
                                     vf_precision precision, const char *name, int values,
                                     const uint32_t *cells, uint32_t count, vf_cell_field *field);
void vf_cell_field_free(vf_cell_field *field);

/* Returns the device memory of the field and its halo. */
uint64_t vf_cell_field_bytes(const vf_cell_field *field);

/* Queues a whole exchange of the halo. Every rank calls it. */
vf_status vf_cell_field_exchange(vf_cell_field *field);

/* Returns a field of populations as the kernels take it. */
vf_populations_arguments vf_populations_of(const vf_cell_field *field);

/* Gives each of the first `cells` values in a buffer of scalars that of its cell's label. */
vf_status vf_cells_write_by_label(const vf_buffer *buffer, uint32_t cells, const uint8_t *labels,
                                  const double *of_label);

#endif
