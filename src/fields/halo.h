/* A halo exchanges a field's values with other ranks. The field's own kernels pack and unpack
 * them. */
#ifndef VF_FIELDS_HALO_H
#define VF_FIELDS_HALO_H

#include "backends/launch.h"
#include "comm/comm.h"

typedef struct {
    vf_routes routes;
    uint64_t bytes; /* This many bytes leave in an exchange. */
    vf_buffer list; /* This tells the kernels where the values belong. */
    vf_buffer outgoing, incoming;
    vf_launch pack, unpack;
    char *staging; /* This is pinned, and NULL where messages use the device's buffers. */
    void *staging_handle;
} vf_halo;

/* Makes the buffers for a halo whose `routes` are set. The caller adds the list and the launches,
 * and frees the halo, after a failure too. Freeing a zeroed one does nothing. */
vf_status vf_halo_allocate(vf_device *device, vf_element element, vf_halo *halo);
void vf_halo_free(vf_halo *halo);
uint64_t vf_halo_device_bytes(const vf_halo *halo);

/* An exchange begins once the work on the boundary cells is queued, and whatever is queued before
 * its finish overlaps the transfer. Both calls pass `status` on. After a failure they still trade
 * messages, as the neighbours expect. */
vf_status vf_halo_begin(vf_halo *halo, vf_status status);
vf_status vf_halo_finish(vf_halo *halo, vf_status status);

/* Makes a whole exchange for any vector of scalars whose ghosts start at `first_ghost`. It passes
 * `status` on likewise. */
vf_status vf_halo_refresh_ghosts(vf_halo *halo, const vf_buffer *vector, uint32_t first_ghost,
                                 vf_status status);

/* These are the parts of the transfer by themselves, for timing: to the host and back, and between
 * ranks. */
vf_status vf_halo_copy(vf_halo *halo);
void vf_halo_trade(vf_halo *halo);

#endif
