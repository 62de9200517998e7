/* Provides communication between ranks. A context that has joined no ranks acts as the only one.
 *
 * Every rank makes the same calls in the same order, until one fails. The failing rank simply
 * returns, up to a vf_context_agree(). Each function here that returns a status begins with a
 * collective error check, which pairs with that agreement, so the other ranks fail there too and
 * none is left waiting. The functions without a status make no such check: they must follow one,
 * with nothing in between that can return early.
 *
 * If the ranks go on together after an agreement within a study, every rank must have entered the
 * work that the agreement ends. So that work must start with a collective error check. */
#ifndef VF_COMM_COMM_H
#define VF_COMM_COMM_H

#include "comm/transport.h"

struct vf_comm {
    const vf_transport *transport;
    void *self;
    vf_world world;
    /* Once an error check has found a failure, later checks repeat it until the next agreement. */
    vf_status known_failure;
};

static inline vf_world vf_world_of(const vf_context *context)
{
    return context->comm ? context->comm->world : (vf_world){.ranks = 1, .node_ranks = 1};
}

/* Between these two calls, the context acts as the only rank. The second returns `status`. */
static inline vf_comm *vf_comm_step_aside(vf_context *context)
{
    vf_comm *comm = context->comm;
    context->comm = NULL;
    return comm;
}

static inline vf_status vf_comm_step_back(vf_context *context, vf_comm *comm, vf_status status)
{
    context->comm = comm;
    return status;
}

/* A launcher's only task normally runs without MPI. This starts MPI for it, or warns that it
 * cannot. */
void vf_comm_join_alone(vf_context *context);

/* This is the collective error check. It fails if another rank has failed. */
vf_status vf_comm_check(vf_context *context);
/* Takes part in the other ranks' error checks until every rank is leaving. */
void vf_comm_leave(vf_context *context);

vf_status vf_comm_sum(vf_context *context, double *values, uint64_t count);
vf_status vf_comm_max(vf_context *context, double *values, uint64_t count);
/* Gives every rank the bytes of rank 0. */
vf_status vf_comm_broadcast(vf_context *context, void *data, uint64_t bytes);

/* Numbers the ranks' items consecutively. `*starts` gets each rank's first number and then the
 * total. The caller frees it, even after a failure. */
vf_status vf_comm_number(vf_context *context, uint64_t own_count, uint64_t **starts);
/* Fills in the other ranks' ranges of an array numbered by vf_comm_number(). It must have fewer
 * than 2³¹ items. */
void vf_comm_share(vf_context *context, void *items, const uint64_t *starts, size_t item_size);
/* Makes an array of every rank's items. The caller frees it, even after a failure. */
vf_status vf_comm_gather(vf_context *context, const void *own, uint64_t own_count, size_t item_size,
                         void **items, uint64_t *count);

/* ---- Messages between some of the ranks ---- */

typedef struct {
    int peer;
    int send_tag, receive_tag; /* The tags pair up two routes from a rank to itself. */
    uint64_t sent, received;   /* These count items, not bytes. */
} vf_route;

/* In the arrays that are sent and received, each route's items follow the previous route's. */
typedef struct {
    vf_route *list;
    int count;
    uint64_t sent, received;
} vf_routes;

/* These create routes: empty ones with space for every peer, a copy, and those that follow from how
 * many items this rank sends to each. The caller frees the routes, even after a failure. */
vf_status vf_routes_create(vf_context *context, vf_routes *routes);
vf_status vf_routes_copy(vf_context *context, const vf_routes *from, vf_routes *routes);
vf_status vf_routes_find(vf_context *context, const uint64_t *sent_to_rank, vf_routes *routes);
void vf_routes_add(vf_routes *routes, vf_route route);
/* Reverses the routes, so that they carry the replies. */
void vf_routes_reverse(vf_routes *routes);
void vf_routes_free(vf_routes *routes);

vf_status vf_comm_exchange(vf_context *context, const vf_routes *routes, const void *sent,
                           void *received, size_t item_size);
/* These are the two halves of an exchange. Both arrays are in use until the second returns. */
void vf_comm_post(vf_context *context, const vf_routes *routes, const void *sent, void *received,
                  size_t item_size);
void vf_comm_wait(vf_context *context);

/* Returns NULL if this voxflow was built with MPI, and else says how to get it. */
const char *vf_comm_absence(void);

#endif
