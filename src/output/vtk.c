/* Writes VTK's XML ImageData, with appended raw data and 64-bit sizes. An array is the number of
 * its blocks, their size twice, each block's compressed size, and then the blocks. A block is a
 * slice. */
#include "base/memory.h"
#include "base/tasks.h"
#include "base/text.h"
#include "base/units.h"
#include "output/field_files.h"
#include "output/npy.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

/* The XML is padded to XML_BYTES, since the offsets in it are known last. */
enum { XML_BYTES = 2048, PIECE_BYTES = 1 << 30 };
#define DATA_START "<AppendedData encoding=\"raw\">_"
#define DATA_END "\n</AppendedData>\n</VTKFile>\n"

typedef struct {
    vf_context *context;
    const vf_voxel_arrays *all;
    vf_shared_file file, npy[VF_MAX_ARRAYS];
    Bytef **blocks[VF_MAX_ARRAYS]; /* These are this rank's compressed slices. */
    uint64_t *sizes[VF_MAX_ARRAYS], *starts;
    uint64_t offsets[VF_MAX_ARRAYS + 1];
} writer;

/* Measured values have no repeats to find but the runs of solid, so only those are looked for. */
static Bytef *deflate_runs(Bytef *data, uint64_t bytes, uint64_t *size)
{
    z_stream stream = {0};
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS, MAX_MEM_LEVEL, Z_RLE) != Z_OK)
        return NULL;
    const uint64_t room = deflateBound(&stream, bytes);
    Bytef *block = malloc(room);
    stream.next_in = data;
    stream.next_out = block;
    int result = block ? Z_OK : Z_MEM_ERROR;
    while (result == Z_OK) {
        stream.avail_in = (uInt)VF_MIN(bytes - stream.total_in, PIECE_BYTES);
        stream.avail_out = (uInt)VF_MIN(room - stream.total_out, PIECE_BYTES);
        result =
            deflate(&stream, stream.total_in + stream.avail_in == bytes ? Z_FINISH : Z_NO_FLUSH);
    }
    *size = stream.total_out;
    deflateEnd(&stream);
    Bytef *fitted = result == Z_STREAM_END ? realloc(block, *size) : NULL;
    if (!fitted)
        free(block);
    return fitted;
}

/* A file takes one write at a time, so the arrays take turns, and some threads compress while
 * others write. */
static vf_status take_slice(vf_task *task, void *state)
{
    const writer *w = state;
    const int array = (int)(task->number % w->all->count);
    const int64_t z = task->number / w->all->count;
    w->all->fill(w->all->source, array, z, task->scratch);
    if (w->npy[array].path)
        VF_TRY(vf_npy_write_slice(task->context, &w->npy[array], w->all, array, z, task->scratch));
    w->blocks[array][z] =
        deflate_runs(task->scratch, vf_array_slice_bytes(w->all, array), &w->sizes[array][z]);
    return w->blocks[array][z] ? VF_OK
                               : VF_FAIL(task->context, VF_NO_MEMORY,
                                         "not enough memory to compress %s", w->file.path);
}

static vf_status take_slices(writer *w)
{
    const int64_t slices = w->all->slab.size[2];
    uint64_t largest = 0;
    for (int array = 0; array < w->all->count; array++) {
        largest = VF_MAX(largest, vf_array_slice_bytes(w->all, array));
        VF_TRY(VF_ALLOCATE(w->context, w->blocks[array], (uint64_t)slices, "a list of slices"));
        VF_TRY(VF_ALLOCATE(w->context, w->sizes[array], (uint64_t)slices, "a list of slices"));
    }
    char activity[VF_MESSAGE_SIZE] = "";
    vf_text_append(activity, sizeof activity, "writing %s", w->file.path);
    const vf_tasks tasks = {.run = take_slice,
                            .state = w,
                            .count = w->all->count * slices,
                            .activity = activity,
                            .scratch_bytes = largest,
                            .scratch_name = "a slice of the field"};
    return vf_tasks_run(w->context, &tasks);
}

static vf_status put(const writer *w, uint64_t offset, const void *data, uint64_t bytes)
{
    VF_TRY(vf_shared_file_write(w->context, &w->file, XML_BYTES + offset, data, bytes));
    vf_draft_begin_sync(w->file.descriptor, XML_BYTES + offset, bytes);
    return VF_OK;
}

static vf_status write_array(writer *w, int array)
{
    const vf_world world = vf_world_of(w->context);
    const vf_extent *slab = &w->all->slab;
    const uint64_t bytes = vf_array_slice_bytes(w->all, array);
    const uint64_t *sizes = w->sizes[array];
    const uint64_t head[] = {(uint64_t)w->all->whole[2], bytes, bytes};
    const uint64_t table = w->offsets[array] + sizeof head,
                   blocks = table + head[0] * sizeof *sizes;
    uint64_t own = 0;
    for (int64_t z = 0; z < slab->size[2]; z++)
        own += sizes[z];
    free(w->starts);
    VF_TRY(vf_comm_number(w->context, own, &w->starts));
    w->offsets[array + 1] = blocks + w->starts[world.ranks];
    if (world.rank == 0)
        VF_TRY(put(w, w->offsets[array], head, sizeof head));
    VF_TRY(put(w, table + (uint64_t)slab->begin[2] * sizeof *sizes, sizes,
               (uint64_t)slab->size[2] * sizeof *sizes));
    uint64_t at = blocks + w->starts[world.rank];
    for (int64_t z = 0; z < slab->size[2]; at += sizes[z++])
        VF_TRY(put(w, at, w->blocks[array][z], sizes[z]));
    return VF_OK;
}

static vf_status write_xml(const writer *w, const vf_vtk_frame *frame)
{
    const vf_voxel_array *arrays = w->all->arrays;
    const bool has_vector = arrays[0].kind == VF_VALUES_VECTOR;
    const int64_t *size = w->all->whole;
    char xml[XML_BYTES + 1] = "", extent[96] = "";
    const locale_t callers = uselocale(vf_plain_locale());
    vf_text_append(extent, sizeof extent, "0 %" PRId64 " 0 %" PRId64 " 0 %" PRId64, size[0],
                   size[1], size[2]);
    vf_text_append(xml, sizeof xml,
                   "<?xml version=\"1.0\"?>\n<!-- %.300s -->\n"
                   "<VTKFile type=\"ImageData\" version=\"1.0\" byte_order=\"LittleEndian\" "
                   "header_type=\"UInt64\" compressor=\"vtkZLibDataCompressor\">\n"
                   "<ImageData WholeExtent=\"%s\" Origin=\"%.15g %.15g %.15g\" Spacing=\"%.15g "
                   "%.15g %.15g\">\n"
                   "<Piece Extent=\"%s\">\n<CellData ",
                   frame->remark, extent, frame->origin[0], frame->origin[1], frame->origin[2],
                   frame->spacing, frame->spacing, frame->spacing, extent);
    if (has_vector)
        vf_text_append(xml, sizeof xml, "Vectors=\"%s\" ", arrays[0].name);
    vf_text_append(xml, sizeof xml, "Scalars=\"%s\">\n", arrays[has_vector].name);
    uselocale(callers);
    for (int array = 0; array < w->all->count; array++)
        vf_text_append(
            xml, sizeof xml,
            "<DataArray type=\"%s\" Name=\"%s\"%s format=\"appended\" offset=\"%" PRIu64 "\"/>\n",
            arrays[array].kind == VF_VALUES_LABEL ? "UInt8" : "Float32", arrays[array].name,
            arrays[array].kind == VF_VALUES_VECTOR ? " NumberOfComponents=\"3\"" : "",
            w->offsets[array]);
    vf_text_append(xml, sizeof xml, "</CellData>\n</Piece>\n</ImageData>\n");
    vf_text_append(xml, sizeof xml, "%*s", (int)(XML_BYTES - strlen(xml)), DATA_START);
    VF_TRY(vf_shared_file_write(w->context, &w->file, 0, xml, XML_BYTES));
    return put(w, w->offsets[w->all->count], DATA_END, strlen(DATA_END));
}

static vf_status write_files(writer *w, const char *path, const vf_vtk_frame *frame)
{
    VF_TRY(vf_shared_file_create(w->context, path, &w->file));
    for (int array = 0; array < w->all->count; array++)
        if (w->all->arrays[array].npy_path)
            VF_TRY(vf_npy_create(w->context, w->all, array, &w->npy[array]));
    VF_TRY(take_slices(w));
    for (int array = 0; array < w->all->count; array++)
        VF_TRY(write_array(w, array));
    if (vf_context_rank(w->context) == 0)
        VF_TRY(write_xml(w, frame));
    VF_TRY(vf_shared_file_commit(w->context, &w->file));
    for (int array = 0; array < w->all->count; array++)
        if (w->npy[array].path)
            VF_TRY(vf_shared_file_commit(w->context, &w->npy[array]));
    return VF_OK;
}

vf_status vf_vtk_write(vf_context *context, const char *path, const vf_voxel_arrays *arrays,
                       const vf_vtk_frame *frame)
{
    writer w = {.context = context, .all = arrays};
    const vf_status status = write_files(&w, path, frame);
    for (int array = 0; array < arrays->count; array++) {
        for (int64_t z = 0; w.blocks[array] && z < arrays->slab.size[2]; z++)
            free(w.blocks[array][z]);
        free(w.blocks[array]);
        free(w.sizes[array]);
        vf_shared_file_close(&w.npy[array]);
    }
    free(w.starts);
    vf_shared_file_close(&w.file);
    return status;
}

static void fill_from_field(const void *field, int array, int64_t z, void *slice)
{
    vf_field_slice(field, (vf_field_array)array, z, slice);
}

vf_voxel_arrays vf_arrays_of_field(const vf_field *field, const char *vector_name,
                                   const char *scalar_name)
{
    return (vf_voxel_arrays){field->flowing.whole,
                             field->flowing.own,
                             fill_from_field,
                             field,
                             {[VF_ARRAY_VELOCITY] = {vector_name, .kind = VF_VALUES_VECTOR},
                              [VF_ARRAY_PRESSURE] = {scalar_name, .kind = VF_VALUES_SCALAR},
                              [VF_ARRAY_PHASE] = {"phase", .kind = VF_VALUES_LABEL}},
                             VF_ARRAY_COUNT};
}
