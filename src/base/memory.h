/* Allocates host memory with checks, and tells how much of it there is. */
#ifndef VF_BASE_MEMORY_H
#define VF_BASE_MEMORY_H

#include "base/context.h"

/* Points `pointer` at `count` zeroed elements, to be released with free(), and evaluates to a
 * status. `what` names them in the message. */
#define VF_ALLOCATE(context, pointer, count, what)                                                 \
    (((pointer) = vf_allocate(context, count, sizeof *(pointer), what)) ? VF_OK : VF_NO_MEMORY)

/* Returns NULL, with the context's message set, if there is not enough memory. */
void *vf_allocate(vf_context *context, uint64_t count, size_t size, const char *what);

/* Makes room for one more element in a list of `count` that started as NULL and has grown only this
 * way, and evaluates to a status. */
#define VF_GROW(context, list, count, what) vf_grow(context, &(list), count, sizeof *(list), what)
vf_status vf_grow(vf_context *context, void *list, size_t count, size_t size, const char *what);

uint64_t vf_memory_total(void);
/* Returns the bytes that this process can still allocate: the least that the system, its control
 * groups (containers and batch schedulers) and its address-space limit allow. */
uint64_t vf_memory_available(void);
/* Returns the bytes available to each of several processes that will take equal shares. */
uint64_t vf_memory_share(int processes);

static inline uint64_t vf_round_up(uint64_t value, uint64_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

#endif
