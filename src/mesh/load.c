/* Makes a mesh from a file or a box, and repairs it. */
#include "mesh/load.h"

#include "base/memory.h"
#include "image/formats/readers.h"
#include "mesh/reader.h"
#include "mesh/repair.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *suffix;
    vf_status (*read)(vf_mesh_reader *reader);
} mesh_format;

static const mesh_format formats[] = {{".stl", vf_stl_read}, {".obj", vf_obj_read}};

static const mesh_format *format_of(const char *path)
{
    for (size_t i = 0; i < VF_COUNT(formats); i++)
        if (vf_has_suffix(path, formats[i].suffix))
            return &formats[i];
    return NULL;
}

static bool is_named(const vf_input *input)
{
    return format_of(input->start.name);
}

static vf_status list_meshes(vf_context *context, const vf_archive *archive, vf_candidates *list)
{
    list->are_meshes = true;
    for (const vf_member *m = archive->members; m < archive->members + archive->count; m++)
        VF_TRY(vf_candidates_add(
            context, list, m->name,
            format_of(vf_start_of_name(m->name).name) && !m->is_link ? VF_LIKELY : VF_ONLY_BY_NAME,
            vf_member_describe(m).text));
    return VF_OK;
}

static const vf_input_kind meshes = {is_named, list_meshes};

/* An archive counts if it has a mesh and nothing that is likely to be an image. */
bool vf_path_is_mesh(const char *path)
{
    if (!path || !vf_name_is_archive(path))
        return path && format_of(vf_start_of_name(path).name);
    vf_context context = {.threads = 1, .node_ranks = 1};
    vf_input input;
    vf_candidates images = {0};
    bool has_mesh = false, has_image = false;
    vf_input_find(&context, path, NULL, &meshes, &input); /* Only its list of members is needed. */
    if (input.archive)
        vf_archive_list_images(&context, input.archive, &images);
    for (const vf_candidate *item = images.items; item < images.items + images.count; item++) {
        has_mesh |= format_of(vf_start_of_name(item->name).name) != NULL;
        has_image |= item->standing == VF_LIKELY;
    }
    vf_candidates_free(&images);
    vf_input_free(&input);
    return has_mesh && !has_image;
}

static vf_status parse(vf_mesh_reader *reader, vf_input *input)
{
    const mesh_format *format = format_of(input->start.name);
    if (!format || !input->source)
        return VF_FAIL(reader->context, VF_BAD_INPUT,
                       "%s does not end in .stl or .obj; export the mesh in one of those formats",
                       reader->path);
    VF_TRY(vf_input_refuse_dataset(reader->context, input));
    VF_TRY(vf_source_hold(reader->context, &input->source));
    vf_source *source = input->source;
    const uint64_t length = vf_source_stated_length(source);
    char *bytes = NULL;
    VF_TRY(VF_ALLOCATE(reader->context, bytes, length + 1, reader->path));
    reader->begin = bytes;
    reader->end = bytes + length;
    vf_status status = vf_source_read(reader->context, source, 0, bytes, length);
    if (status == VF_OK)
        status = format->read(reader);
    free(bytes);
    return status;
}

vf_status vf_mesh_read(vf_context *context, const char *path, vf_mesh *mesh)
{
    *mesh = (vf_mesh){0};
    vf_input input;
    vf_status status = vf_input_find(context, path, NULL, &meshes, &input);
    if (status == VF_OK)
        status = parse(&(vf_mesh_reader){.context = context, .path = input.path.text, .mesh = mesh},
                       &input);
    vf_input_free(&input);
    VF_TRY(status);
    if (mesh->triangle_count == 0)
        return VF_FAIL(context, VF_BAD_INPUT, "%s has no faces; export the model as a surface mesh",
                       path);
    VF_TRY(vf_mesh_repair(context, mesh));
    if (mesh->area == 0)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "%s has no face with an area; export it again with more digits", path);
    return VF_OK;
}

/* Bit k of a corner's number tells whether it is at the high end of axis k. */
vf_status vf_mesh_of_box(vf_context *context, const double low[3], const double high[3],
                         vf_mesh *mesh)
{
    static const uint32_t faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                         {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    *mesh = (vf_mesh){.format = "box"};
    vf_mesh_reader builder = {.context = context, .path = "a box", .mesh = mesh};
    for (int axis = 0; axis < 3; axis++)
        if (!(-VF_MAX_COORDINATE <= low[axis] && low[axis] <= high[axis] &&
              high[axis] <= VF_MAX_COORDINATE))
            return VF_FAIL(context, VF_BAD_INPUT,
                           "a box goes from %g to %g along %c; give finite ends, the lower first",
                           low[axis], high[axis], 'x' + axis);
    for (int corner = 0; corner < 8; corner++) {
        double point[3];
        for (int axis = 0; axis < 3; axis++)
            point[axis] = corner >> axis & 1 ? high[axis] : low[axis];
        VF_TRY(vf_reader_add_point(&builder, point));
    }
    for (size_t i = 0; i < VF_COUNT(faces); i++)
        for (int k = 1; k < 3; k++)
            VF_TRY(vf_reader_add_triangle(&builder, faces[i][0], faces[i][k], faces[i][k + 1]));
    /* A box with no thickness is a plate: one of its faces. */
    for (int axis = 0; axis < 3; axis++)
        if (low[axis] == high[axis] && mesh->triangle_count > 2) {
            memmove(mesh->triangles, mesh->triangles + 4 * axis, 2 * sizeof *mesh->triangles);
            mesh->triangle_count = 2;
        }
    VF_TRY(vf_mesh_repair(context, mesh));
    if (mesh->area == 0)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "a box has no area; give it a length along two axes at least");
    return VF_OK;
}
