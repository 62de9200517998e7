/* Allocates host memory with checks, and tells how much of it there is. */
#include "base/memory.h"

#include "base/cgroup.h"
#include "base/system.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* Linux overcommits memory and kills the process later, so large requests are checked first. */
#define CHECKED_FROM_BYTES 64e6
#define HUGE_FROM_BYTES 8e6

void *vf_allocate(vf_context *context, uint64_t count, size_t size, const char *what)
{
    const double bytes = (double)count * (double)size;
    void *memory = NULL;
    if (bytes < CHECKED_FROM_BYTES || bytes <= (double)vf_memory_available())
        memory = calloc(VF_MAX(count, 1), size);
    /* Huge pages give far fewer page faults. The call is only advice, so it may fail. */
    if (memory && bytes >= HUGE_FROM_BYTES) {
        const uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE), start = (uintptr_t)memory;
        madvise((void *)(start - start % page), (size_t)bytes, MADV_HUGEPAGE);
    }
    if (!memory)
        vf_context_set_message(context, "not enough memory for %s: it needs %s and %s is free",
                               what, vf_text_bytes(bytes).text,
                               vf_text_bytes((double)vf_memory_available()).text);
    return memory;
}

/* The room doubles whenever the count is a power of two. */
vf_status vf_grow(vf_context *context, void *list, size_t count, size_t size, const char *what)
{
    void *old = NULL;
    if (count & (count - 1))
        return VF_OK;
    memcpy(&old, list, sizeof old);
    void *grown = reallocarray(old, VF_MAX(2 * count, 1), size);
    if (!grown)
        return VF_FAIL(context, VF_NO_MEMORY, "not enough memory for %s", what);
    memcpy(list, &grown, sizeof grown);
    return VF_OK;
}

uint64_t vf_memory_total(void)
{
    return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
}

uint64_t vf_memory_available(void)
{
    return vf_memory_share(1);
}

uint64_t vf_memory_share(int processes)
{
    const double kilobytes =
        vf_system_number("/proc", "meminfo", "MemAvailable", (double)vf_memory_total() / 1024);
    double room = fmin(1024 * kilobytes, vf_cgroup_memory_room()) / processes;
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
        const double used = 1024 * vf_system_number("/proc/self", "status", "VmSize", 0);
        room = fmin(room, fmax((double)limit.rlim_cur - used, 0));
    }
    return (uint64_t)room;
}
