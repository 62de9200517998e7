/* Writes NumPy's .npy files. */
#include "output/npy.h"

#include "base/text.h"

#include <inttypes.h>
#include <string.h>

enum { PREFIX_BYTES = 10, HEADER_BYTES = 192 }; /* The data start on a multiple of 64. */

static vf_status write_header(vf_context *context, const vf_shared_file *file,
                              const int64_t size[3], const vf_voxel_array *array)
{
    char header[HEADER_BYTES] = {
        '\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, (char)(HEADER_BYTES - PREFIX_BYTES), 0};
    char *text = header + PREFIX_BYTES;
    vf_text_append(text, HEADER_BYTES - PREFIX_BYTES,
                   "{'descr': '%s', 'fortran_order': False, 'shape': (%" PRId64 ", %" PRId64
                   ", %" PRId64 "%s)}",
                   array->kind == VF_VALUES_LABEL ? "|u1" : "<f4", size[2], size[1], size[0],
                   array->kind == VF_VALUES_VECTOR ? ", 3" : "");
    memset(text + strlen(text), ' ', HEADER_BYTES - PREFIX_BYTES - strlen(text));
    header[HEADER_BYTES - 1] = '\n';
    return vf_shared_file_write(context, file, 0, header, sizeof header);
}

vf_status vf_npy_create(vf_context *context, const vf_voxel_arrays *arrays, int array,
                        vf_shared_file *file)
{
    VF_TRY(vf_shared_file_create(context, arrays->arrays[array].npy_path, file));
    return vf_context_rank(context) == 0
               ? write_header(context, file, arrays->whole, &arrays->arrays[array])
               : VF_OK;
}

vf_status vf_npy_write_slice(vf_context *context, const vf_shared_file *file,
                             const vf_voxel_arrays *arrays, int array, int64_t z, const void *slice)
{
    const uint64_t bytes = vf_array_slice_bytes(arrays, array);
    const uint64_t offset = HEADER_BYTES + (uint64_t)(arrays->slab.begin[2] + z) * bytes;
    vf_status status = VF_OK;
    if (file->has_other_writers) {
        /* A range lock belongs to the whole process, so one thread could release another's. */
#pragma omp critical(vf_npy)
        status = vf_shared_file_write(context, file, offset, slice, bytes);
    } else {
        status = vf_shared_file_write(context, file, offset, slice, bytes);
        vf_draft_begin_sync(file->descriptor, offset, bytes);
    }
    return status;
}
