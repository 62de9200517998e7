/* The datasets of an HDF5 file, by libhdf5. No other file is ever opened for it. */
#include "base/memory.h"
#include "image/libraries/hdf5/details.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define EXTERNAL "a link to another file, which is not followed; give that file"
#define UNREADABLE                                                                                 \
    "damaged, or from a newer libhdf5; if h5py opens it, pass it to voxflow in Python"

typedef struct {
    const char *name;
    hid_t file, access, dataset, memory_type;
    int rank;
    bool met_external_link;
    char reason[200]; /* It is that of libhdf5's latest failure. */
} file;

/* Not every libhdf5 is safe for threads. Each would print its failures, and the process may use it
 * for other work. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    H5E_auto2_t function;
    void *user;
} outer_handler;

static herr_t keep_innermost(unsigned depth, const H5E_error2_t *error, void *user)
{
    file *f = user;
    if (depth == 0)
        snprintf(f->reason, sizeof f->reason, "%s", error->desc);
    return 0;
}

static herr_t keep_reason(hid_t stack, void *user)
{
    return H5Ewalk2(stack, H5E_WALK_UPWARD, keep_innermost, user);
}

static void enter(file *f)
{
    pthread_mutex_lock(&lock);
    H5Eget_auto2(H5E_DEFAULT, &outer_handler.function, &outer_handler.user);
    H5Eset_auto2(H5E_DEFAULT, keep_reason, f);
}

static vf_status leave(vf_status status)
{
    H5Eclear2(H5E_DEFAULT); /* Errors that a thread leaves behind would hinder the exit. */
    H5Eset_auto2(H5E_DEFAULT, outer_handler.function, outer_handler.user);
    pthread_mutex_unlock(&lock);
    return status;
}

static vf_status check(vf_context *context, const file *f, int64_t result)
{
    return result >= 0 ? VF_OK
                       : VF_FAIL(context, VF_BAD_INPUT, "%s is not a whole HDF5 file: %s", f->name,
                                 f->reason);
}

static herr_t refuse_external_link(const char *parent_file, const char *parent_group,
                                   const char *child_file, const char *child_object,
                                   unsigned *flags, /* NOLINT(readability-non-const-parameter) */
                                   hid_t access, void *user)
{
    (void)parent_file, (void)parent_group, (void)child_file, (void)child_object, (void)flags,
        (void)access;
    ((file *)user)->met_external_link = true;
    return -1;
}

typedef struct {
    vf_context *context;
    file *file;
    vf_dataset_visitor *visit;
    void *user;
    vf_status status;
    haddr_t *addresses; /* They are those of the datasets that have several names. */
    size_t count;
} walk;

/* NeXus gives a dataset a second name by a hard link. */
static vf_status note_address(walk *w, hid_t object, vf_dataset *dataset)
{
    H5O_info_t info;
    VF_TRY(check(w->context, w->file, H5Oget_info2(object, &info, H5O_INFO_BASIC)));
    for (size_t i = 0; i < w->count && info.rc > 1; i++)
        dataset->is_alias |= w->addresses[i] == info.addr;
    if (info.rc > 1 && !dataset->is_alias) {
        VF_TRY(VF_GROW(w->context, w->addresses, w->count, "a list of datasets"));
        w->addresses[w->count++] = info.addr;
    }
    return VF_OK;
}

static vf_status visit_object(walk *w, const char *name)
{
    const hid_t object = H5Oopen(w->file->file, name, w->file->access);
    vf_status status = VF_OK;
    if (object < 0) {
        status =
            w->visit(w->context, &(vf_dataset){name, UNREADABLE, .standing = VF_LIKELY}, w->user);
    } else if (H5Iget_type(object) == H5I_DATASET) {
        vf_dataset dataset = vf_hdf5_describe(object, name, NULL);
        status = note_address(w, object, &dataset);
        if (status == VF_OK)
            status = w->visit(w->context, &dataset, w->user);
    }
    H5Oclose(object);
    return status;
}

/* MATLAB keeps the insides of cells and objects in groups of its own. */
static herr_t visit_link(hid_t root, const char *name, const H5L_info_t *link, void *user)
{
    (void)root;
    walk *w = user;
    const vf_dataset other = {name, link->type == H5L_TYPE_SOFT ? NULL : EXTERNAL, VF_POSSIBLE,
                              .is_alias = true};
    if (strncmp(name, "#refs#", 6) != 0 && strncmp(name, "#subsystem#", 11) != 0)
        w->status = link->type == H5L_TYPE_HARD ? visit_object(w, name)
                                                : w->visit(w->context, &other, w->user);
    return w->status != VF_OK;
}

/* The usual driver asks for a file's real path, which one in memory lacks. Locks are not needed to
 * read, and many clusters' disks refuse them. */
static vf_status open_and_walk(walk *w, vf_dataset_file where)
{
    file *f = w->file;
    const hid_t options = H5Pcreate(H5P_FILE_ACCESS);
    if (where.is_in_memory)
        H5Pset_fapl_stdio(options);
    H5Pset_file_locking(options, false, true);
    f->file = H5Fopen(where.location, H5F_ACC_RDONLY, options);
    H5Pclose(options);
    VF_TRY(check(w->context, f, f->file));
    f->access = H5Pcreate(H5P_DATASET_ACCESS);
    VF_TRY(check(w->context, f, H5Pset_elink_cb(f->access, refuse_external_link, f)));
    VF_TRY(check(w->context, f, H5Lvisit(f->file, H5_INDEX_NAME, H5_ITER_INC, visit_link, w)));
    return w->status;
}

static vf_status open_file(vf_context *context, vf_dataset_file where, vf_dataset_visitor *visit,
                           void *user, void **made)
{
    walk w = {context, .visit = visit, .user = user};
    VF_TRY(VF_ALLOCATE(context, w.file, 1, "an image"));
    *made = w.file;
    *w.file = (file){where.name, H5I_INVALID_HID, H5I_INVALID_HID, H5I_INVALID_HID,
                     .memory_type = H5I_INVALID_HID};
    enter(w.file);
    const vf_status status = leave(open_and_walk(&w, where));
    free(w.addresses);
    return status;
}

static vf_status select_dataset(vf_context *context, void *state, const char *name,
                                vf_dataset_details *details)
{
    (void)context;
    file *f = state;
    enter(f);
    f->dataset = H5Dopen2(f->file, name, f->access);
    details->dataset =
        f->dataset >= 0
            ? vf_hdf5_describe(f->dataset, name, &f->memory_type)
            : (vf_dataset){name, .obstacle = f->met_external_link ? EXTERNAL
                                             : H5Oexists_by_name(f->file, name, f->access) > 0
                                                 ? UNREADABLE
                                                 : "a link to no dataset"};
    f->rank = details->dataset.axes.count;
    if (!details->dataset.obstacle)
        vf_hdf5_find_details(f->file, f->dataset, details);
    return leave(VF_OK);
}

static vf_status read_values(vf_context *context, void *state, const int64_t *begin,
                             const int64_t *count, void *values)
{
    file *f = state;
    hsize_t start[VF_MAX_AXES], shape[VF_MAX_AXES];
    for (int i = 0; i < f->rank; i++) {
        start[i] = (hsize_t)begin[f->rank - 1 - i];
        shape[i] = (hsize_t)count[f->rank - 1 - i];
    }
    enter(f);
    const hid_t part = H5Dget_space(f->dataset), memory = H5Screate_simple(f->rank, shape, NULL);
    vf_status status =
        check(context, f, H5Sselect_hyperslab(part, H5S_SELECT_SET, start, NULL, shape, NULL));
    if (status == VF_OK)
        status = check(context, f,
                       H5Dread(f->dataset, f->memory_type, memory, part, H5P_DEFAULT, values));
    H5Sclose(memory);
    H5Sclose(part);
    return leave(status);
}

static void close_file(void *state)
{
    file *f = state;
    enter(f);
    H5Tclose(f->memory_type);
    H5Dclose(f->dataset);
    H5Pclose(f->access);
    H5Fclose(f->file);
    leave(VF_OK);
    free(f);
}

VF_API const vf_dataset_library vf_hdf5_functions = {open_file, select_dataset, read_values,
                                                     close_file};
