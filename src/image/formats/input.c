/* Finds the bytes that a path means, through compression and archives. */
#include "image/formats/input.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>
#include <sys/stat.h>

enum { MOST_LAYERS = 4 };

typedef struct {
    const char *name;
    vf_signature signature;
    vf_decoding *decode; /* It is NULL for an archive. */
} packing;

static const packing packings[] = {
    {"gzip", {".gz", VF_MAGIC("\x1f\x8b\x08")}, vf_source_inflate},
    {"gzip", {".tgz", VF_NO_MAGIC}, vf_source_inflate},
    {"bzip2", {".bz2", VF_MAGIC_AT(4, "1AY&SY")}, vf_source_decompress},
    {"xz", {".xz", VF_MAGIC("\3757zXZ\0")}, vf_source_decompress},
    {"Zstandard", {".zst", VF_MAGIC("\x28\xb5\x2f\xfd")}, vf_source_decompress},
    {"tar", {".tar", VF_MAGIC_AT(257, "ustar")}, NULL},
    {"zip", {".zip", VF_MAGIC("PK\3\4")}, NULL},
    {"zip", {".npz", VF_NO_MAGIC}, NULL},
    {"7-Zip", {".7z", VF_MAGIC("7z\xbc\xaf\x27\x1c")}, NULL},
};

static const packing *packing_by(const vf_file_start *start, vf_evidence evidence)
{
    for (size_t i = 0; i < VF_COUNT(packings); i++)
        if (vf_signature_matches(&packings[i].signature, start, evidence))
            return &packings[i];
    return NULL;
}

static vf_file_start start_named(const char *name)
{
    vf_file_start start = {0};
    const size_t length = strlen(name);
    vf_text_append(start.name, sizeof start.name, "%s",
                   name + length - VF_MIN(length, sizeof start.name - 1));
    return start;
}

static void drop_compression_suffix(vf_file_start *start)
{
    const packing *p = packing_by(start, VF_BY_SUFFIX);
    if (!p || !p->decode)
        return;
    start->name[strlen(start->name) - strlen(p->signature.suffix)] = '\0';
    if (strcmp(p->signature.suffix, ".tgz") == 0)
        vf_text_append(start->name, sizeof start->name, ".tar");
}

vf_file_start vf_start_of_name(const char *name)
{
    vf_file_start start = start_named(name);
    drop_compression_suffix(&start);
    return start;
}

bool vf_name_is_archive(const char *name)
{
    const vf_file_start start = vf_start_of_name(name);
    const packing *p = packing_by(&start, VF_BY_SUFFIX);
    return p && !p->decode;
}

static vf_status read_start(vf_context *context, vf_input *input)
{
    vf_file_start *start = &input->start;
    memset(start->bytes, 0, sizeof start->bytes);
    VF_TRY(vf_source_peek(context, input->source, 0, start->bytes, sizeof start->bytes,
                          &start->length));
    return start->length > 0 ? VF_OK
                             : VF_FAIL(context, VF_BAD_INPUT,
                                       "%s is empty; copy or export it again", input->path.text);
}

vf_status vf_input_of_source(vf_context *context, vf_source *source, vf_input *input)
{
    const char *path = vf_source_path(source);
    *input = (vf_input){VF_OPEN_OPTIONS, vf_path_with_suffix(path, "%s", ""), .source = source,
                        .start = start_named(path)};
    return read_start(context, input);
}

static void leave_archive(vf_input *input)
{
    if (input->archive)
        vf_archive_free(input->archive);
    free(input->archive);
    input->archive = NULL;
}

void vf_input_free(vf_input *input)
{
    vf_source_free(input->source);
    leave_archive(input);
}

/* Takes the longest start of the dataset that names a candidate, and leaves the rest for within
 * that. If none does, all of it is left for the one that would be chosen anyway. */
static vf_status choose_member(vf_context *context, const vf_candidates *list, vf_input *input,
                               size_t *chosen)
{
    char *wanted = input->dataset.text;
    for (size_t end = strlen(wanted); end > 0; end--) {
        if (wanted[end] && wanted[end] != '/')
            continue;
        vf_path head = input->dataset;
        head.text[end] = '\0';
        if (vf_candidates_find(list, head.text, chosen)) {
            end += strspn(wanted + end, "/");
            memmove(wanted, wanted + end, strlen(wanted + end) + 1);
            return VF_OK;
        }
    }
    const vf_status status = vf_candidates_choose(context, list, input->path.text, "", chosen);
    return status == VF_OK ? VF_OK
                           : vf_candidates_choose(context, list, input->path.text, wanted, chosen);
}

static vf_status enter_member(vf_context *context, const vf_input_kind *kind, vf_input *input,
                              vf_candidates *list)
{
    size_t chosen = 0;
    VF_TRY(kind->list(context, input->archive, list));
    VF_TRY(choose_member(context, list, input, &chosen));
    const char *name = list->items[chosen].name;
    if (strcmp(name, ".") != 0)
        input->path = vf_path_of(input->path.text, "%s", name);
    input->start = start_named(name);
    input->compression = NULL;
    vf_source_free(input->source);
    input->source = NULL;
    return vf_archive_has(input->archive, input->path.text)
               ? vf_archive_open(context, input->archive, input->path.text, &input->source)
               : VF_OK;
}

/* Only a tar archive can be read from front to back. */
static vf_status enter_archive(vf_context *context, const packing *p, const vf_input_kind *kind,
                               vf_input *input)
{
    vf_candidates list = {0};
    VF_TRY(strcmp(p->name, "tar") == 0 ? VF_OK : vf_source_hold(context, &input->source));
    leave_archive(input);
    VF_TRY(VF_ALLOCATE(context, input->archive, 1, "an archive"));
    VF_TRY(vf_archive_list(context, input->source, input->archive));
    const vf_status status = enter_member(context, kind, input, &list);
    vf_candidates_free(&list);
    return status;
}

/* Moves what follows the name of a file from the path to the front of the dataset. */
static void split_path(vf_input *input)
{
    const vf_path file = vf_path_on_disk(input->path.text);
    input->on_disk = strlen(file.text);
    const char *rest = input->path.text + input->on_disk;
    rest += strspn(rest, "/");
    if (*rest)
        input->dataset = vf_path_with_suffix(rest, "%s%s", input->dataset.text[0] ? "/" : "",
                                             input->dataset.text);
    input->path = file;
}

vf_status vf_input_find(vf_context *context, const char *path, const vf_open_options *options,
                        const vf_input_kind *kind, vf_input *input)
{
    struct stat about;
    *input = (vf_input){.path = vf_path_with_suffix(path, "%s", "")};
    VF_TRY(vf_options_copy(context, options, &input->options, sizeof input->options));
    if (input->options.dataset)
        input->dataset = vf_path_with_suffix(input->options.dataset, "%s", "");
    split_path(input);
    input->start = start_named(input->path.text);
    if (stat(input->path.text, &about) != 0 || !S_ISDIR(about.st_mode))
        VF_TRY(vf_source_open(context, input->path.text, &input->source));
    for (int layers = 0; input->source; layers++) {
        VF_TRY(read_start(context, input));
        const packing *p = packing_by(&input->start, VF_BY_SUFFIX);
        if (!p && (kind->is_named(input) || !(p = packing_by(&input->start, VF_BY_MAGIC))))
            break;
        if (layers == MOST_LAYERS)
            return VF_FAIL(context, VF_BAD_INPUT,
                           "%s is packed more than %d times; unpack it first", input->path.text,
                           MOST_LAYERS);
        drop_compression_suffix(&input->start);
        input->compression = p->name;
        VF_TRY(p->decode ? p->decode(context, &input->source)
                         : enter_archive(context, p, kind, input));
    }
    return VF_OK;
}

vf_status vf_input_refuse_dataset(vf_context *context, const vf_input *input)
{
    if (!input->dataset.text[0])
        return VF_OK;
    return VF_FAIL(context, VF_BAD_INPUT,
                   "%s has no parts to choose from, so there is no '%s' in it", input->path.text,
                   input->dataset.text);
}

vf_status vf_input_refuse_utf16(vf_context *context, const vf_input *input)
{
    const char *start = input->start.bytes;
    if (strncmp(start, "\xff\xfe", 2) == 0 || strncmp(start, "\xfe\xff", 2) == 0)
        return VF_FAIL(context, VF_BAD_INPUT, "%s is in UTF-16; save it as UTF-8",
                       input->path.text);
    return VF_OK;
}
