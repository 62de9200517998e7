/* Serves slices of an image that is read a box at a time. */
#include "image/slabs.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_SLAB_BYTES = 16 << 20 };

typedef struct {
    vf_box_reader reader;
    vf_extent held;
    char *voxels; /* It is NULL if no slab is held. */
} slabs;

static uint64_t rectangle_bytes(const vf_image *image, const vf_extent *box)
{
    return (uint64_t)(box->size[0] * box->size[1]) * vf_voxel_bytes(image->type);
}

static bool holds(const slabs *s, const vf_extent *box, int64_t z)
{
    return s->voxels && memcmp(s->held.begin, box->begin, 2 * sizeof *box->begin) == 0 &&
           memcmp(s->held.size, box->size, 2 * sizeof *box->size) == 0 && z >= s->held.begin[2] &&
           z < s->held.begin[2] + s->held.size[2];
}

static vf_status release(vf_context *context, vf_image *image)
{
    (void)context;
    slabs *s = image->source;
    free(s->voxels);
    s->voxels = NULL;
    return VF_OK;
}

/* A slab takes whole layers of chunks, so that none is decompressed twice, but no more than an
 * eighth of the free memory. */
static vf_status read_slab(vf_context *context, vf_image *image, const vf_extent *box, int64_t z)
{
    slabs *s = image->source;
    const uint64_t bytes = rectangle_bytes(image, box);
    if (bytes * (uint64_t)box->size[2] > s->reader.limit)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "%s of %s are more than %s, the limit for a file of its length, so most of "
                       "them cannot have been written; choose a part with --crop",
                       vf_text_size(box->size).text, image->name,
                       vf_text_bytes((double)s->reader.limit).text);
    release(context, image);
    const int64_t chunk = VF_MIN(VF_MAX(s->reader.chunk_depth, 1), image->size[2]);
    const int64_t wanted = chunk * VF_MAX((int64_t)(LEAST_SLAB_BYTES / bytes) / chunk, 1);
    const int64_t affordable = (int64_t)(vf_memory_share(context->node_ranks) / 8 / bytes);
    const int64_t depth = VF_MAX(VF_MIN(wanted, affordable), 1);
    vf_extent slab = *box;
    slab.begin[2] = z - z % depth;
    slab.size[2] = depth;
    s->held = vf_extent_overlap(slab, *box);
    VF_TRY(
        VF_ALLOCATE(context, s->voxels, bytes * (uint64_t)s->held.size[2], "a slab of the image"));
    const vf_status status = s->reader.read(context, s->reader.state, s->held, s->voxels);
    if (status != VF_OK)
        release(context, image);
    return status;
}

static vf_status read_part(vf_context *context, vf_image *image, const vf_extent *box, int64_t z,
                           void *rectangle)
{
    const slabs *s = image->source;
    const uint64_t bytes = rectangle_bytes(image, box);
    VF_TRY(holds(s, box, z) ? VF_OK : read_slab(context, image, box, z));
    memcpy(rectangle, s->voxels + (uint64_t)(z - s->held.begin[2]) * bytes, bytes);
    return VF_OK;
}

static vf_status read_slice(vf_context *context, vf_image *image, int64_t z, void *slice)
{
    const vf_extent whole = vf_extent_at((int64_t[3]){0}, image->size);
    return read_part(context, image, &whole, z, slice);
}

static void close_slabs(void *source)
{
    slabs *s = source;
    s->reader.close(s->reader.state);
    free(s->voxels);
    free(s);
}

vf_status vf_slabs_attach(vf_context *context, vf_box_reader reader, vf_image *image)
{
    slabs *s = NULL;
    if (VF_ALLOCATE(context, s, 1, "an image") != VF_OK) {
        reader.close(reader.state);
        return VF_NO_MEMORY;
    }
    s->reader = reader;
    image->source = s;
    image->read_slice = read_slice;
    image->read_part = read_part;
    image->finish = release;
    image->close = close_slabs;
    return VF_OK;
}
