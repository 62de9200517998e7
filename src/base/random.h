/* Seeded random numbers that are the same on every machine: Steele, Lea and Flood's SplitMix64. */
#ifndef VF_BASE_RANDOM_H
#define VF_BASE_RANDOM_H

#include <stdint.h>

static inline uint64_t vf_random_bits(uint64_t *state)
{
    uint64_t bits = *state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

/* Uniform in [0, 1). */
static inline double vf_random_unit(uint64_t *state)
{
    return (double)(vf_random_bits(state) >> 11) * 0x1p-53;
}

#endif
