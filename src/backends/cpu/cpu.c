/* The cpu back end: OpenMP threads over vector kernels. Each instruction set that the processor has
 * is a device, the widest first, so that every path can be chosen and tested. */
#include "backends/host/host.h"
#include "kernels/interface.h"

#include <omp.h>
#include <stdio.h>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

enum { MIN_ITEMS_PER_THREAD = 512, BACKWARD_STRETCH = 16384 };

typedef struct {
    const char *name;
    int lanes; /* of f32 */
    const vf_host_kernels *f32, *f64;
} instruction_set;

static int find_instruction_sets(instruction_set sets[VF_MAX_DEVICES])
{
    int count = 0;
#ifdef __x86_64__
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    if (avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw"))
        sets[count++] = (instruction_set){"AVX-512", 16, &vf_avx512_f32, &vf_avx512_f64};
    if (avx2)
        sets[count++] = (instruction_set){"AVX2", 8, &vf_avx2_f32, &vf_avx2_f64};
#endif
    sets[count++] = (instruction_set){"portable vectors", 4, &vf_portable_f32, &vf_portable_f64};
    return count;
}

static vf_status list(vf_context *context, vf_device_info devices[VF_MAX_DEVICES], int *count)
{
    instruction_set sets[VF_MAX_DEVICES];
    *count = find_instruction_sets(sets);
    for (int i = 0; i < *count; i++) {
        char how[44];
        snprintf(how, sizeof how, "%s, %d thread%s", sets[i].name, context->threads,
                 context->threads == 1 ? "" : "s");
        devices[i] = vf_host_describe(how, context->threads, sets[i].lanes);
    }
    return VF_OK;
}

static vf_host_kernel kernel_for(const vf_host_device *device, const vf_launch *work)
{
    instruction_set sets[VF_MAX_DEVICES];
    find_instruction_sets(sets);
    const bool f64 = work->precision == VF_PRECISION_F64;
    const vf_host_kernel vector =
        (f64 ? sets[device->index].f64 : sets[device->index].f32)->run[work->kernel];
    return vector ? vector : vf_scalar_kernel(work);
}

/* Going backward, it still walks each stretch forward, as hardware prefetchers like. */
static void run_share(vf_host_kernel kernel, const vf_launch *work, uint32_t first, uint32_t end)
{
#ifdef __x86_64__
    /* Values that decay through the subnormal range would be many times slower. */
    const unsigned flush_to_zero = 0x8040, control = _mm_getcsr();
    _mm_setcsr(control | flush_to_zero);
#endif
    for (; work->backward && end - first > BACKWARD_STRETCH; end -= BACKWARD_STRETCH)
        kernel(&work->arguments, end - BACKWARD_STRETCH, end);
    kernel(&work->arguments, first, end);
#ifdef __x86_64__
    _mm_setcsr(control);
#endif
}

static vf_status launch(vf_context *context, void *self, vf_queue queue, const vf_launch *work)
{
    (void)context, (void)queue;
    const vf_host_device *device = self;
    const vf_host_kernel kernel = kernel_for(device, work);
    const uint64_t items = work->end - work->first, groups = (items + VF_GROUP - 1) / VF_GROUP;
#pragma omp parallel num_threads(device->threads) if (items >= 2 * MIN_ITEMS_PER_THREAD)
    {
        const uint64_t thread = (uint64_t)omp_get_thread_num();
        const uint64_t threads = (uint64_t)omp_get_num_threads();
        const uint64_t first = VF_MIN(items, groups * thread / threads * VF_GROUP);
        const uint64_t end = VF_MIN(items, groups * (thread + 1) / threads * VF_GROUP);
        run_share(kernel, work, work->first + (uint32_t)first, work->first + (uint32_t)end);
    }
    return VF_OK;
}

const vf_backend vf_cpu_backend = {VF_HOST_OPERATIONS, .list = list, .launch = launch};
