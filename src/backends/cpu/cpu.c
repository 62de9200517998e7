/* The cpu back end runs vector kernels on OpenMP threads. Each instruction set that the processor
 * has is a device, the fastest first, so that every path can be chosen and tested. */
#include "backends/host/host.h"
#include "kernels/lattice/layout.h"

#include <omp.h>
#include <stdatomic.h>
#include <stdio.h>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

enum { MIN_STRETCH = 512, STRETCHES_PER_THREAD = 32, SHARES_VISITED = 8 };

typedef struct {
    const char *name;
    int lanes; /* This counts f32 lanes. */
    const vf_host_kernels *variants[VF_PRECISIONS];
    const vf_host_kernels *scattering; /* Unless NULL, this takes the launches that scatter f32. */
} instruction_set;

static int find_instruction_sets(instruction_set sets[VF_MAX_DEVICES])
{
    int count = 0;
#ifdef __x86_64__
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    const bool avx512 = avx2 && __builtin_cpu_supports("avx512f") &&
                        __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                        __builtin_cpu_supports("avx512bw");
    /* Zen 4 scatters 16 lanes slowly. Of AMD's chips with AVX-512, it alone lacks VP2INTERSECT. */
    if (avx512 && __builtin_cpu_is("amd") && !__builtin_cpu_supports("avx512vp2intersect"))
        sets[count++] = (instruction_set){
            "AVX-512 and AVX2", 16, {NULL, VF_EACH_PRECISION(&vf_avx512)}, &vf_avx2_f32};
    if (avx512)
        sets[count++] =
            (instruction_set){"AVX-512", 16, {NULL, VF_EACH_PRECISION(&vf_avx512)}, NULL};
    if (avx2)
        sets[count++] = (instruction_set){"AVX2", 8, {NULL, VF_EACH_PRECISION(&vf_avx2)}, NULL};
#endif
    sets[count++] =
        (instruction_set){"portable vectors", 4, {NULL, VF_EACH_PRECISION(&vf_portable)}, NULL};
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

/* Of one fluid, only an odd step in a porous case scatters, since in open flow the links form
 * consecutive runs. Two fluids always gather. */
static bool scatters_f32(const vf_launch *work)
{
    const bool is_odd =
        work->kernel == VF_KERNEL_NAVIER_STOKES_ODD || work->kernel == VF_KERNEL_REGULARISED_ODD ||
        work->kernel == VF_KERNEL_STOKES_ODD || work->kernel == VF_KERNEL_SURVEY_ODD;
    const bool has_two_fluids = work->kernel == VF_KERNEL_NORMALS ||
                                work->kernel == VF_KERNEL_TWO_FLUIDS_EVEN ||
                                work->kernel == VF_KERNEL_TWO_FLUIDS_ODD;
    return work->precision == VF_PRECISION_F32 &&
           (has_two_fluids || (is_odd && !work->arguments.integer[VF_LINKED_HAS_SPARSE_CODES]));
}

static vf_host_kernel kernel_for(const vf_host_device *device, const vf_launch *work)
{
    instruction_set sets[VF_MAX_DEVICES];
    find_instruction_sets(sets);
    const instruction_set *set = &sets[device->index];
    if (set->scattering && scatters_f32(work))
        return set->scattering->run[work->kernel];
    const vf_host_kernel vector = set->variants[work->precision]->run[work->kernel];
    return vector ? vector : vf_scalar_kernel(work);
}

/* Each thread counts the stretches taken from its share, on a cache line of its own. */
typedef struct {
    _Alignas(64) _Atomic uint32_t taken;
} share;

/* Works through the share of thread `owner`. Going backward, it still walks each stretch forward,
 * as hardware prefetchers like. */
static void drain(vf_host_kernel kernel, const vf_launch *work, uint32_t stretch, share *shares,
                  uint64_t owner, uint64_t owners)
{
    const uint64_t stretches = (work->end - work->first + stretch - 1) / stretch;
    const uint32_t begin = (uint32_t)(stretches * owner / owners);
    const uint32_t count = (uint32_t)(stretches * (owner + 1) / owners) - begin;
    for (uint32_t i; shares[owner].taken < count && (i = shares[owner].taken++) < count;) {
        const uint32_t first =
            work->first + (begin + (work->backward ? count - 1 - i : i)) * stretch;
        kernel(&work->arguments, first, first + VF_MIN(stretch, work->end - first));
    }
}

/* A thread starts on its own share, which is near it in memory. Then it helps the next few, so one
 * slow or busy core does not hold up the step. */
static void run_thread(vf_host_kernel kernel, const vf_launch *work, uint32_t stretch,
                       share *shares)
{
#ifdef __x86_64__
    /* Values that decay through the subnormal range would be many times slower. */
    const unsigned flush_to_zero = 0x8040, control = _mm_getcsr();
    _mm_setcsr(control | flush_to_zero);
#endif
    const uint64_t thread = (uint64_t)omp_get_thread_num(),
                   threads = (uint64_t)omp_get_num_threads();
    for (uint64_t i = 0; i < VF_MIN(threads, SHARES_VISITED); i++)
        drain(kernel, work, stretch, shares, (thread + i) % threads, threads);
#ifdef __x86_64__
    _mm_setcsr(control);
#endif
}

static vf_status launch(vf_context *context, void *self, vf_queue queue, const vf_launch *work)
{
    (void)context, (void)queue;
    const vf_host_device *device = self;
    const vf_host_kernel kernel = kernel_for(device, work);
    const uint32_t items = work->end - work->first;
    const int threads = items < 2 * MIN_STRETCH ? 1 : device->threads;
    const uint32_t even_stretch =
        items / (STRETCHES_PER_THREAD * (uint32_t)threads) / VF_GROUP * VF_GROUP;
    share shares[VF_MAX_THREADS];
    for (int i = 0; i < threads; i++)
        atomic_init(&shares[i].taken, 0);
#pragma omp parallel num_threads(threads)
    run_thread(kernel, work, VF_MAX(even_stretch, MIN_STRETCH), shares);
    return VF_OK;
}

const vf_backend vf_cpu_backend = {VF_HOST_OPERATIONS, .list = list, .launch = launch};
