/* What the modules voxflow-hdf5.so and voxflow-matlab.so offer: the named arrays of a file. */
#ifndef VF_IMAGE_LIBRARIES_DATASET_LIBRARY_H
#define VF_IMAGE_LIBRARIES_DATASET_LIBRARY_H

#include "image/formats/axes.h"
#include "image/formats/candidates.h"

/* Everything here lists the fastest axis first. */
typedef struct {
    const char *name;
    const char *obstacle; /* Unless it is NULL, it says what this is that cannot be read. */
    vf_standing standing; /* With an obstacle, this tells whether the image may be behind it. */
    bool is_alias;        /* Set if it is another name for something that is listed. */
    vf_axes axes;
    vf_voxel_type type;
} vf_dataset;

typedef struct {
    vf_dataset dataset;
    char letters[VF_MAX_AXES]; /* Each is x, y or z, or t for time or channels, where the file says
                                  so. */
    int64_t chunk[VF_MAX_AXES];
    const char *spacing_key; /* It is NULL if the file has no voxel size. */
    double
        spacing[3]; /* These are along x, y and z, or if `is_stored_order` along the stored axes. */
    bool is_stored_order;
    char unit[32];
    char warning[256];
} vf_dataset_details;

typedef vf_status vf_dataset_visitor(vf_context *context, const vf_dataset *dataset, void *user);

/* Messages call the file `name`, and it is opened at `location`. */
typedef struct {
    const char *name, *location;
    bool is_in_memory;
} vf_dataset_file;

typedef struct {
    /* Opens a file and visits its arrays. The caller closes `*file`, after a failure too. */
    vf_status (*open)(vf_context *context, vf_dataset_file where, vf_dataset_visitor *visit,
                      void *user, void **file);
    /* Chooses the array to read, once. */
    vf_status (*select)(vf_context *context, void *file, const char *name,
                        vf_dataset_details *details);
    vf_status (*read)(vf_context *context, void *file, const int64_t *begin, const int64_t *count,
                      void *values);
    void (*close)(void *file);
} vf_dataset_library;

#endif
