/* Archives and compression, by libarchive. It reads from a source and writes nothing. */
#include "base/memory.h"
#include "image/libraries/archive_library.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    vf_context *context;
    vf_source *source;
    vf_status status; /* It is that of the latest read from the source. */
    struct archive *archive;
    locale_t utf8; /* libarchive gives names in the thread's encoding. */
    int64_t offset;
    uint8_t input[VF_PIECE_BYTES];
    size_t entries;       /* So many headers have been read. */
    size_t count, done;   /* Of `count` members to extract, so many are `done`. */
    uint64_t member_left; /* So many bytes of the present one have yet to come. */
    vf_member members[];
} reader;

static la_ssize_t read_input(struct archive *archive, void *user, const void **data)
{
    (void)archive;
    reader *r = user;
    uint64_t got = 0;
    r->status =
        vf_source_peek(r->context, r->source, (uint64_t)r->offset, r->input, sizeof r->input, &got);
    r->offset += (int64_t)got;
    *data = r->input;
    return r->status == VF_OK ? (la_ssize_t)got : ARCHIVE_FATAL;
}

static la_int64_t seek(struct archive *archive, void *user, la_int64_t offset, int from)
{
    (void)archive;
    reader *r = user;
    const int64_t length = (int64_t)vf_source_stated_length(r->source);
    const int64_t start = from == SEEK_SET ? 0 : from == SEEK_CUR ? r->offset : length;
    return r->offset = start + VF_MAX(VF_MIN(offset, length - start), -start);
}

static la_int64_t skip(struct archive *archive, void *user, la_int64_t bytes)
{
    const int64_t before = ((reader *)user)->offset;
    return seek(archive, user, bytes, SEEK_CUR) - before;
}

static vf_status refuse(const reader *r, const char *reason)
{
    const char *own = archive_error_string(r->archive);
    VF_TRY(r->status);
    return VF_FAIL(r->context, VF_BAD_INPUT, "cannot unpack %s: %s", vf_source_path(r->source),
                   reason ? reason
                   : own  ? own
                          : "it is damaged or ends too soon");
}

static void free_reader(void *state)
{
    reader *r = state;
    archive_read_free(r->archive);
    if (r->utf8)
        freelocale(r->utf8);
    free(r);
}

static vf_status create_reader(vf_context *context, vf_source *source, size_t members, reader **r)
{
    if (!(*r = vf_allocate(context, 1, sizeof **r + members * sizeof(vf_member), "an archive")))
        return VF_NO_MEMORY;
    (*r)->source = source;
    (*r)->count = members;
    (*r)->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    return VF_OK;
}

/* Where libarchive lacks a codec it warns, and would run another program. That is refused. */
static bool choose_formats(struct archive *a, bool is_archive)
{
    if (is_archive)
        return !archive_read_support_format_zip_seekable(a) &&
               !archive_read_support_format_7zip(a) && !archive_read_support_format_tar(a);
    return !archive_read_support_format_raw(a) && !archive_read_support_filter_bzip2(a) &&
           !archive_read_support_filter_xz(a) && !archive_read_support_filter_zstd(a);
}

static vf_status start(vf_context *context, reader *r, bool is_archive)
{
    archive_read_free(r->archive);
    r->context = context;
    r->status = VF_OK;
    r->offset = 0;
    r->entries = r->done = 0;
    if (!(r->archive = archive_read_new()))
        return VF_FAIL(context, VF_NO_MEMORY, "not enough memory for an archive");
    const bool can_seek = !vf_source_is_stream(r->source);
    const bool is_open =
        choose_formats(r->archive, is_archive) &&
        !archive_read_set_seek_callback(r->archive, can_seek ? seek : NULL) &&
        !archive_read_open2(r->archive, r, NULL, read_input, can_seek ? skip : NULL, NULL);
    return is_open ? VF_OK : refuse(r, NULL);
}

/* `*entry` is NULL after the last. A warning here is about names, owners and the like. */
static vf_status read_header(reader *r, struct archive_entry **entry, const char **name)
{
    const locale_t callers = uselocale(r->utf8);
    const int result = archive_read_next_header(r->archive, entry);
    const bool is_read = result == ARCHIVE_OK || result == ARCHIVE_WARN;
    *entry = is_read ? *entry : NULL;
    *name = is_read ? archive_entry_pathname(*entry) : NULL;
    uselocale(callers);
    r->entries++;
    return is_read || result == ARCHIVE_EOF ? r->status : refuse(r, NULL);
}

static vf_status read_data(reader *r, uint8_t *piece, size_t *bytes)
{
    const la_ssize_t got = archive_read_data(r->archive, piece, VF_PIECE_BYTES);
    *bytes = (size_t)VF_MAX(got, 0);
    return got >= 0 ? r->status : refuse(r, NULL);
}

static vf_status decompress_next(vf_context *context, void *state, bool is_first, uint8_t *piece,
                                 size_t *bytes)
{
    reader *r = state;
    r->context = context;
    if (is_first) {
        struct archive_entry *entry = NULL;
        VF_TRY(start(context, r, false));
        if (archive_filter_count(r->archive) < 2)
            return refuse(r, "it does not start as bzip2, xz or Zstandard do");
        VF_TRY(read_header(r, &entry, &(const char *){NULL}));
    }
    return read_data(r, piece, bytes);
}

static vf_status decompress(vf_context *context, vf_source **source)
{
    reader *r = NULL;
    VF_TRY(create_reader(context, *source, 0, &r));
    return vf_source_decode(context, (vf_decoder){decompress_next, free_reader, .state = r},
                            source);
}

static vf_status visit_entries(reader *r, vf_member_visitor *visit, void *user)
{
    for (;;) {
        struct archive_entry *entry = NULL;
        const char *name = NULL;
        VF_TRY(read_header(r, &entry, &name));
        /* libarchive takes a tar archive that is cut between two files for a whole one. */
        if (!entry &&
            (archive_format(r->archive) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR &&
            archive_filter_bytes(r->archive, 0) == archive_read_header_position(r->archive))
            return refuse(r, "it lacks the mark that ends a tar archive, so it was cut short");
        if (!entry)
            return VF_OK;
        if (archive_entry_is_encrypted(entry))
            return refuse(r, "it needs a password; unpack it first");
        if (!name)
            return refuse(r, "a name in it is not in the encoding that it states");
        const vf_member member = {name, r->entries - 1, (uint64_t)archive_entry_size(entry),
                                  archive_entry_filetype(entry) != AE_IFREG ||
                                      archive_entry_hardlink(entry)};
        if (archive_entry_filetype(entry) != AE_IFDIR)
            VF_TRY(visit(r->context, &member, user));
    }
}

static vf_status list(vf_context *context, vf_source *archive, vf_member_visitor *visit, void *user)
{
    reader *r = NULL;
    VF_TRY(create_reader(context, archive, 0, &r));
    vf_status status = start(context, r, true);
    if (status == VF_OK)
        status = visit_entries(r, visit, user);
    free_reader(r);
    return status;
}

static vf_status reach_member(reader *r)
{
    const vf_member *member = &r->members[r->done];
    while (r->entries <= member->index) {
        struct archive_entry *entry = NULL;
        VF_TRY(read_header(r, &entry, &(const char *){NULL}));
        if (!entry)
            return refuse(r, "it changed while it was open");
        r->member_left = member->length;
    }
    return VF_OK;
}

static vf_status extract_next(vf_context *context, void *state, bool is_first, uint8_t *piece,
                              size_t *bytes)
{
    reader *r = state;
    r->context = context;
    VF_TRY(is_first ? start(context, r, true) : VF_OK);
    for (; r->done < r->count; r->done++) {
        VF_TRY(reach_member(r));
        VF_TRY(read_data(r, piece, bytes));
        if (*bytes > r->member_left || (*bytes == 0 && r->member_left > 0))
            return refuse(r, "a file in it is not as long as it states");
        r->member_left -= *bytes;
        if (*bytes > 0)
            break;
    }
    return VF_OK;
}

static vf_status extract(vf_context *context, const vf_member *members, size_t count,
                         vf_source **source)
{
    reader *r = NULL;
    VF_TRY(create_reader(context, *source, count, &r));
    memcpy(r->members, members, count * sizeof *members);
    vf_decoder decoder = {extract_next, free_reader, r, .is_exact = true};
    for (size_t i = 0; i < count; i++)
        decoder.length += VF_MIN(members[i].length, UINT64_MAX - decoder.length);
    return vf_source_decode(context, decoder, source);
}

VF_API const vf_archive_library vf_archive_functions = {decompress, list, extract};
