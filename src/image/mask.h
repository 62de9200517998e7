/* A mask has one bit for each voxel, set for pore. A numbering counts its set bits in x-fastest
 * order. */
#ifndef VF_IMAGE_MASK_H
#define VF_IMAGE_MASK_H

#include "image/extent.h"

typedef struct {
    int64_t size[3];
    int64_t row_words; /* Each row along x starts a new word, and the bits past its end are 0. */
    uint64_t *bits;
} vf_mask;

/* Views words that belong to someone else. */
static inline vf_mask vf_mask_over(const int64_t size[3], uint64_t *bits)
{
    return (vf_mask){{size[0], size[1], size[2]}, (size[0] + 63) / 64, bits};
}

/* Makes an all-solid mask. Freeing a zeroed or a freed one does nothing. */
vf_status vf_mask_create(vf_context *context, const int64_t size[3], vf_mask *mask);
/* Makes every voxel pore. */
void vf_mask_open(const vf_mask *mask);
void vf_mask_invert(const vf_mask *mask);
/* Keeps only the pores that `other`, which has the same size, has too. */
void vf_mask_intersect(const vf_mask *mask, const vf_mask *other);
/* Fills an all-solid `finer`, in which each voxel is split `factors` times. */
void vf_mask_refine(const vf_context *context, const vf_mask *mask, const int64_t factors[3],
                    const vf_mask *finer);
/* Adds the pores of `from` to `to`, where the two overlap when each starts at its `begin`. */
void vf_mask_add(const vf_context *context, const vf_mask *from, const int64_t from_begin[3],
                 const vf_mask *to, const int64_t to_begin[3]);
void vf_mask_free(vf_mask *mask);
uint64_t vf_mask_count(const vf_context *context, const vf_mask *mask);

static inline int64_t vf_mask_words(const int64_t size[3])
{
    return (size[0] + 63) / 64 * size[1] * size[2];
}

static inline uint64_t *vf_mask_row(const vf_mask *mask, int64_t y, int64_t z)
{
    return mask->bits + (z * mask->size[1] + y) * mask->row_words;
}

static inline bool vf_mask_get(const vf_mask *mask, const int64_t at[3])
{
    return (vf_mask_row(mask, at[1], at[2])[at[0] >> 6] >> (at[0] & 63)) & 1;
}

/* Returns one word of a row, in which each voxel has the bit of its neighbour at x + dx. */
static inline uint64_t vf_mask_shifted(const vf_mask *mask, const uint64_t *row, int64_t word,
                                       int dx)
{
    if (dx > 0)
        return row[word] >> 1 | (word + 1 < mask->row_words ? row[word + 1] << 63 : 0);
    if (dx < 0)
        return row[word] << 1 | (word > 0 ? row[word - 1] >> 63 : 0);
    return row[word];
}

/* Returns how many consecutive items a thread should take at a time. Batches are long, because
 * threads that first touch a huge page together each clear a copy of it. */
static inline int64_t vf_batch_size(const vf_context *context, int64_t items)
{
    return items / (4 * (int64_t)context->threads) + 1;
}

/* Reads a voxel by its index in x-fastest order. */
static inline bool vf_mask_get_at(const vf_mask *mask, int64_t place)
{
    return vf_mask_get(mask, (int64_t[]){place % mask->size[0], place / mask->size[0], 0});
}

typedef struct {
    const vf_mask *mask;
    uint32_t *before; /* For each word, it counts the set bits in all earlier words. */
    uint32_t count;
} vf_numbering;

/* Fails with VF_NO_MEMORY if the numbers do not fit 32 bits. `mask` must outlive the numbering. */
vf_status vf_numbering_create(vf_context *context, const vf_mask *mask, vf_numbering *numbering);
void vf_numbering_free(vf_numbering *numbering);

/* Counts the bits that are set before this voxel. If it is set itself, that is its number. */
static inline uint32_t vf_numbering_at(const vf_numbering *numbering, const int64_t at[3])
{
    const vf_mask *mask = numbering->mask;
    const int64_t word = vf_mask_row(mask, at[1], at[2]) - mask->bits + (at[0] >> 6);
    const uint64_t earlier = mask->bits[word] & (((uint64_t)1 << (at[0] & 63)) - 1);
    return numbering->before[word] + (uint32_t)__builtin_popcountll(earlier);
}

/* Finds the voxels numbered `first` to `first + count - 1`, which must exist. */
void vf_numbering_locate(const vf_numbering *numbering, uint32_t first, uint32_t count,
                         int64_t (*at)[3]);

#endif
