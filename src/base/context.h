/* The context as the library sees it: settings, the failure message and the listener. */
#ifndef VF_BASE_CONTEXT_H
#define VF_BASE_CONTEXT_H

#include "base/macros.h"
#include "voxflow.h"

#define VF_MAX_THREADS 1024

typedef struct vf_comm vf_comm;
typedef struct vf_device_keeper vf_device_keeper;

struct vf_context {
    char message[VF_MESSAGE_SIZE];
    vf_listener listener;
    void *user;
    vf_opener opener;
    char backend[128];
    int device;
    bool tuning;
    int threads;       /* There is at least one. */
    int named_threads; /* It is 0 unless the caller chose a number. */
    int core_sharers;  /* This many ranks may run on this one's cores. */
    int node_ranks;    /* This many ranks share this computer's CPU quota. */
    bool is_only_task; /* A launcher started this process alone, so MPI has not been started. */
    vf_comm *comm;     /* It is NULL unless the context has joined a launcher's ranks. */
    void (*leave)(vf_context *context);
    vf_device_keeper *keeper; /* It is NULL unless the context holds a device. */
    void (*free_keeper)(vf_context *context);
};

/* Returns from the calling function unless `call` gives VF_OK. */
#define VF_TRY(call)                                                                               \
    do {                                                                                           \
        const vf_status tried = (call);                                                            \
        if (tried != VF_OK)                                                                        \
            return tried;                                                                          \
    } while (0)

/* Sets the context's message and evaluates to `status`. The arguments may include the
 * old message. */
#define VF_FAIL(context, status, ...) (vf_context_set_message(context, __VA_ARGS__), (status))

/* Messages and events are made printable, so users' text may go into them as it is. */
VF_PRINTF(2) void vf_context_set_message(vf_context *context, const char *format, ...);
VF_PRINTF(2) void vf_note(vf_context *context, const char *format, ...);
VF_PRINTF(2) void vf_warn(vf_context *context, const char *format, ...);
/* Returns VF_CANCELLED if the listener asks to stop. A negative `seconds_left` is unknown. */
VF_PRINTF(3)
vf_status vf_progress(vf_context *context, double seconds_left, const char *format, ...);

/* Between these two calls a cancellation fails nothing, and is only noted. So work that must end in
 * order, such as writing a checkpoint, is not cut short. */
typedef struct {
    vf_listener listener;
    void *user;
    bool was_cancelled;
} vf_interruption;

void vf_interruption_defer(vf_context *context, vf_interruption *interruption);
void vf_interruption_restore(vf_context *context, const vf_interruption *interruption);

/* Copies a caller's options, of any released size, into this version's struct; new fields
 * are zero. */
vf_status vf_options_copy(vf_context *context, const void *given, void *options, size_t size);

#endif
