/* A context says where to compute, and passes on messages and progress. */
#ifndef VOXFLOW_CONTEXT_H
#define VOXFLOW_CONTEXT_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A context holds the choice of device, the listener and the latest message. vf_perm() and its kin
 * leave their device open and tuned in it, for the next such call. */
typedef struct vf_context vf_context;

/* An event is a note, a warning or a report of progress. */
typedef enum { VF_EVENT_NOTE, VF_EVENT_WARNING, VF_EVENT_PROGRESS } vf_event_kind;

/* The library tells its listener of events while it works. */
typedef struct {
    vf_event_kind kind;
    const char *text; /* It is one line, and is valid only during the call. */
    /* This is for the stage that a progress event names, and negative if unknown. */
    double seconds_left;
} vf_event;

/* A listener is called on the thread that called the library. It cancels the call by returning
 * false from a progress event. */
typedef bool (*vf_listener)(const vf_event *event, void *user);

/* These values stand for a device in vf_context_set_backend(). */
enum {
    VF_DEVICE_DEFAULT = -1, /* This chooses the back end's fastest device. */
    VF_DEVICE_HOST = -2     /* This chooses its device that is the host's processor. */
};

/* Creates a context, or returns NULL if memory runs out. */
VF_API vf_context *vf_context_create(void);

/* Frees a context, and closes its device. */
VF_API void vf_context_free(vf_context *context);

/* Returns the reason why the latest call failed. */
VF_API const char *vf_context_message(const vf_context *context);

/* Sets the function that receives events. `user` is passed on to it. */
VF_API void vf_context_set_listener(vf_context *context, vf_listener listener, void *user);

/* Chooses where to compute. `name` is "auto" (the default) or a back end of vf_devices(). Studies
 * that compare back ends also take "all" or a list with commas. `device` is an index of
 * vf_devices() or a VF_DEVICE_ value. */
VF_API vf_status vf_context_set_backend(vf_context *context, const char *name, int device);

/* Sets the number of threads for set-up and for the cpu back end. 0 takes OpenMP's default, within
 * any CPU quota. */
VF_API vf_status vf_context_set_threads(vf_context *context, int threads);

/* Sets whether launch settings are tuned, and cached in the user's cache folder. Tuning is on by
 * default. */
VF_API void vf_context_set_tuning(vf_context *context, bool tuning);

/* The default is f32, or f64 where f32 cannot reach a permeability's tolerance. f16 is storage with
 * f32 arithmetic, which a permeability refuses. */
typedef enum {
    VF_PRECISION_DEFAULT,
    VF_PRECISION_F32,
    VF_PRECISION_F64,
    VF_PRECISION_F16
} vf_precision;

/* Returns a precision's name, as the command line spells it. */
VF_API const char *vf_precision_name(vf_precision precision);

/* Joins the other processes that mpirun or srun started; without a launcher it does nothing. It
 * fails if there are several and MPI is not usable. Afterwards every rank must make the same calls
 * of vf_perm(), its kin, vf_drain(), vf_flood(), vf_core(), vf_run(), vf_tunnel(), vf_bench() and
 * vf_context_agree(), which share the work and give every rank the same status and results, and
 * must free the context. Other calls stay a rank's own. Unless the program started MPI itself,
 * freeing the context ends MPI for the process. */
VF_API vf_status vf_context_join_ranks(vf_context *context);

/* Returns the rank of this process, counted from 0. */
VF_API int vf_context_rank(const vf_context *context);

/* Returns the number of ranks. */
VF_API int vf_context_ranks(const vf_context *context);

/* Gives every rank the status and message of the first rank whose `status` is a failure, if any. */
VF_API vf_status vf_context_agree(vf_context *context, vf_status status);

#ifdef __cplusplus
}
#endif

#endif
