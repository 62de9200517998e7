/* Host memory: checked allocation, and how much of it there is. */
#include "base/memory.h"

#include "base/system.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* Linux grants more than it has and kills the process later, so large requests are checked first.
 */
#define CHECKED_FROM_BYTES 64e6
#define HUGE_FROM_BYTES 8e6

void *vf_allocate(vf_context *context, uint64_t count, size_t size, const char *what)
{
    const double bytes = (double)count * (double)size;
    void *memory = NULL;
    if (bytes < CHECKED_FROM_BYTES || bytes <= (double)vf_memory_available())
        memory = calloc(VF_MAX(count, 1), size);
    if (memory &&
        bytes >= HUGE_FROM_BYTES) { /* far fewer page faults; only advice, so it may fail */
        const uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE), start = (uintptr_t)memory;
        madvise((void *)(start - start % page), (size_t)bytes, MADV_HUGEPAGE);
    }
    if (!memory)
        vf_context_set_message(context, "not enough memory for %s: it needs %s and %s is free",
                               what, vf_text_bytes(bytes).text,
                               vf_text_bytes((double)vf_memory_available()).text);
    return memory;
}

uint64_t vf_memory_total(void)
{
    return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
}

static uint64_t number_in(const char *folder, const char *file, const char *key, uint64_t missing)
{
    char path[1024], value[64], *end = NULL;
    snprintf(path, sizeof path, "%s/%s", folder, file);
    if (!vf_system_lookup(path, key, value, sizeof value))
        return missing;
    const uint64_t number = strtoull(value, &end, 10);
    return end == value ? missing : number;
}

/* A limit can sit on any ancestor of the process's group. The page cache gives way, so it is free.
 */
static uint64_t control_group_room(void)
{
    char folder[512] = "/sys/fs/cgroup";
    const size_t root = strlen(folder);
    vf_system_lookup("/proc/self/cgroup", "0::", folder + root, sizeof folder - root);
    uint64_t room = number_in("/sys/fs/cgroup/memory", "memory.limit_in_bytes", "", UINT64_MAX);
    while (strlen(folder) >= root) {
        const uint64_t limit = number_in(folder, "memory.max", "", UINT64_MAX);
        const uint64_t used = number_in(folder, "memory.stat", "anon ", 0);
        room = VF_MIN(room, limit - VF_MIN(used, limit));
        *strrchr(folder, '/') = '\0';
    }
    return room;
}

uint64_t vf_memory_available(void)
{
    return vf_memory_share(1);
}

uint64_t vf_memory_share(int processes)
{
    uint64_t room = 1024 * number_in("/proc", "meminfo", "MemAvailable", vf_memory_total() / 1024);
    const uint64_t group_room = control_group_room();
    room = VF_MIN(room, group_room) / (uint64_t)processes;
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
        const uint64_t used = 1024 * number_in("/proc/self", "status", "VmSize", 0);
        room = VF_MIN(room, limit.rlim_cur - VF_MIN(used, limit.rlim_cur));
    }
    return room;
}
