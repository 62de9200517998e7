/* What the library derives from a study's table of options. */
#include "studies/common/options.h"

#include "base/arena.h"
#include "base/memory.h"
#include "studies/common/checkpoint_identity.h"

#include <stdlib.h>
#include <string.h>

#define OPEN(kind, member) VF_OPTION_FIELD(kind, vf_open_options, member)

const vf_option vf_open_option_rows[] = {
    {"--dataset", "dataset", "NAME", "the volume to read, in a file that holds several",
     OPEN(VF_OPTION_PATH, dataset)},
    {"--size", "size", "NXxNYxNZ", "the size of a raw file; x is its fastest axis",
     OPEN(VF_OPTION_SIZE, size)},
    {"--type", "dtype", "TYPE", "its voxels: uint8 (default), uint16, float32...",
     OPEN(VF_OPTION_VOXEL_TYPE, type)},
    {"--endian", "dtype", "little|big", "their byte order (default little)",
     OPEN(VF_OPTION_BYTE_ORDER, big_endian)},
    {"--offset", "offset", "BYTES", "the length of a header to skip",
     OPEN(VF_OPTION_WHOLE, offset)},
    {0}};

const vf_option *vf_option_table_at(vf_option_table table, size_t index)
{
    for (; *table; table++)
        for (const vf_option *row = *table; row->keyword; row++)
            if (index-- == 0)
                return row;
    return NULL;
}

void vf_options_fill_defaults(vf_option_table table, void *options)
{
    const vf_option *row = NULL;
    for (size_t i = 0; (row = vf_option_table_at(table, i)); i++) {
        void *field = (char *)options + row->offset;
        if (row->default_value == 0)
            continue;
        if (row->kind == VF_OPTION_COUNT || row->kind == VF_OPTION_WHOLE) {
            if (*(int64_t *)field == 0)
                *(int64_t *)field = (int64_t)row->default_value;
        } else if (*(double *)field == 0) {
            *(double *)field = row->default_value;
        }
    }
}

static size_t count_of(const vf_option *row, const void *options)
{
    return row->count_offset ? *(const size_t *)((const char *)options + row->count_offset) : 0;
}

static vf_status keep_text(vf_context *context, void *arena, const char **text)
{
    if (!*text)
        return VF_OK;
    *text = vf_arena_text(context, arena, *text);
    return *text ? VF_OK : VF_NO_MEMORY;
}

static vf_status keep_list(vf_context *context, void *arena, const vf_option *row, void *options)
{
    const size_t count = count_of(row, options);
    const bool has_numbers = row->kind == VF_OPTION_NUMBER_LIST ||
                             row->kind == VF_OPTION_PRESSURE_LIST ||
                             row->kind == VF_OPTION_VISCOSITY_LIST;
    const size_t item = row->kind == VF_OPTION_VALUE_LIST   ? sizeof(vf_value_range)
                        : row->kind == VF_OPTION_COUNT_LIST ? sizeof(int64_t)
                        : has_numbers                       ? sizeof(double)
                                                            : sizeof(const char *);
    void **list = (void **)((char *)options + row->offset);
    *list = count ? vf_arena_copy(context, arena, *list, count * item) : NULL;
    if (count && !*list)
        return VF_NO_MEMORY;
    for (size_t i = 0;
         i < count && (row->kind == VF_OPTION_SETTING_LIST || row->kind == VF_OPTION_PHASE_LIST);
         i++)
        VF_TRY(keep_text(context, arena, (const char **)*list + i));
    return VF_OK;
}

vf_status vf_options_keep(vf_context *context, void *arena, vf_option_table table, void *options)
{
    const vf_option *row = NULL;
    for (size_t i = 0; (row = vf_option_table_at(table, i)); i++)
        if (row->kind == VF_OPTION_PATH || row->kind == VF_OPTION_VOXEL_TYPE)
            VF_TRY(keep_text(context, arena, (const char **)((char *)options + row->offset)));
        else if (row->count_offset)
            VF_TRY(keep_list(context, arena, row, options));
    return VF_OK;
}

static json_t *word_of(const char *words, int place)
{
    for (; place > 0 && strchr(words, '|'); place--)
        words = strchr(words, '|') + 1;
    return json_stringn(words, strcspn(words, "|"));
}

static json_t *axes_of(unsigned bits)
{
    char letters[3];
    size_t count = 0;
    for (int axis = 0; axis < 3; axis++)
        if ((bits >> axis) & 1)
            letters[count++] = "xyz"[axis];
    return count ? json_stringn(letters, count) : json_string("all");
}

static json_t *counts_of(const int64_t *counts, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        list = vf_json_followed_by(list, json_integer(counts[i]));
    return list;
}

static json_t *value_of(const vf_option *row, const void *options)
{
    const void *field = (const char *)options + row->offset;
    switch (row->kind) {
    case VF_OPTION_SWITCH:
    case VF_OPTION_BYTE_ORDER:
        return json_boolean(*(const bool *)field != !!(row->marks & VF_OPTION_NEGATED));
    case VF_OPTION_PATH:
    case VF_OPTION_VOXEL_TYPE:
        return vf_json_text(*(const char *const *)field);
    case VF_OPTION_CHOICE:
        return word_of(row->value_name, *(const int *)field);
    case VF_OPTION_PRECISION:
        return vf_json_text(vf_precision_name(*(const vf_precision *)field));
    case VF_OPTION_AXES:
        return axes_of(*(const unsigned *)field);
    case VF_OPTION_NUMBER:
    case VF_OPTION_POSITIVE:
    case VF_OPTION_LENGTH:
    case VF_OPTION_SPEED:
    case VF_OPTION_VISCOSITY:
    case VF_OPTION_KINEMATIC_VISCOSITY:
    case VF_OPTION_GRADIENT:
    case VF_OPTION_TENSION:
        return vf_json_number(*(const double *)field);
    case VF_OPTION_COUNT:
    case VF_OPTION_WHOLE:
        return json_integer(*(const int64_t *)field);
    case VF_OPTION_SIZE:
        return vf_json_size(field);
    case VF_OPTION_VOXEL_SIDES:
        return vf_json_numbers(field, 3, 1);
    case VF_OPTION_CYLINDER:
        return vf_json_cylinder(field);
    case VF_OPTION_STRUCT:
        return json_null();
    case VF_OPTION_CROP:
        return vf_json_crop(field);
    case VF_OPTION_VALUE_LIST:
        return vf_json_ranges(*(const vf_value_range *const *)field, count_of(row, options));
    case VF_OPTION_COUNT_LIST:
        return counts_of(*(const int64_t *const *)field, count_of(row, options));
    case VF_OPTION_NUMBER_LIST:
    case VF_OPTION_PRESSURE_LIST:
    case VF_OPTION_VISCOSITY_LIST:
        return vf_json_numbers(*(const double *const *)field, count_of(row, options), 1);
    case VF_OPTION_SETTING_LIST:
    case VF_OPTION_PHASE_LIST:
        return vf_json_texts(*(const char *const *const *)field, count_of(row, options));
    }
    return NULL;
}

json_t *vf_options_json(vf_option_table table, const void *options, unsigned mark)
{
    json_t *values = json_object();
    const vf_option *row = NULL;
    for (size_t i = 0; (row = vf_option_table_at(table, i)); i++)
        if (row->marks & mark)
            values = vf_json_with(values, row->keyword, value_of(row, options));
    return values;
}

static vf_status require_same_value(vf_context *context, const char *path, const vf_option *row,
                                    const void *options, const void *defaults, const json_t *saved)
{
    json_t *default_value = value_of(row, defaults);
    char *default_json = json_dumps(default_value, JSON_ENCODE_ANY);
    json_t *asked =
        default_json ? vf_json_with(json_object(), row->keyword, value_of(row, options)) : NULL;
    const vf_identity_key keys[] = {
        {row->keyword, .label = row->flag, .default_json = default_json}, {0}};
    const vf_status status = vf_identity_require_same(context, path, keys, saved, asked);
    json_decref(asked);
    json_decref(default_value);
    free(default_json);
    return status;
}

vf_status vf_options_require_same(vf_context *context, const char *path, vf_option_table table,
                                  const void *options, const json_t *saved)
{
    const vf_option *row = vf_option_table_at(table, 0);
    char *defaults = NULL;
    VF_TRY(VF_ALLOCATE(context, defaults, row->owner_size, "the default options"));
    vf_options_fill_defaults(table, defaults);
    vf_status status = VF_OK;
    for (size_t i = 0; status == VF_OK && (row = vf_option_table_at(table, i)); i++)
        if (row->marks & VF_OPTION_IDENTITY)
            status = require_same_value(context, path, row, options, defaults, saved);
    free(defaults);
    return status;
}
