/* Measures a mask's volume, surface and Euler number. */
#include "image/morphology/measures.h"

#include "base/memory.h"
#include "base/tasks.h"

#include <stdlib.h>
#include <string.h>

/* Each thread takes whole layers, and along x all those of a word. */
void vf_mask_count_layers(const vf_context *context, const vf_mask *mask, int axis, double *counts)
{
    const int64_t sides[3] = {mask->row_words, mask->size[1], mask->size[2]};
    const int inner = axis == 0, outer = 3 - axis - inner;
#pragma omp parallel for num_threads(context->threads)
    for (int64_t layer = 0; layer < sides[axis]; layer++) {
        int64_t at[3], sums[64] = {0};
        at[axis] = layer;
        for (at[outer] = 0; at[outer] < sides[outer]; at[outer]++)
            for (at[inner] = 0; at[inner] < sides[inner]; at[inner]++) {
                uint64_t bits = vf_mask_row(mask, at[1], at[2])[at[0]];
                sums[0] += axis > 0 ? __builtin_popcountll(bits) : 0;
                for (; axis == 0 && bits; bits &= bits - 1)
                    sums[__builtin_ctzll(bits)]++;
            }
        const int64_t first = axis ? layer : 64 * layer;
        for (int64_t i = 0; i < (axis ? 1 : VF_MIN(64, mask->size[0] - first)); i++)
            counts[first + i] = (double)sums[i];
    }
}

/* ---- Area ----
 *
 * A plane's staircase has as many faces across each axis as the plane's projection has area. So the
 * plane's own area is the norm of the three counts. A curved surface is cut into patches that are
 * nearly plane: each face is shared among the nodes around it, which lie two voxels apart. */

/* A node's share of a face falls with their distance along each axis, in half voxels. */
static const int32_t sixteenths[] = {12, 10, 8, 5, 2, 1, 0};
/* Node i lies at 4(i − 1) half voxels, where the box begins at 0. */
enum { NODE_PITCH = 4, NODE_REACH = 5 };

typedef struct {
    const vf_mask *first, *second;
    double faces[3]; /* These are the areas of a voxel's faces. */
    int64_t nodes[3];
    double *areas; /* Each layer of nodes has one. */
} contact;

/* Gives the shares of the three nodes around a place, and returns the first of them. */
static inline int64_t share_out(int64_t half_voxels, int32_t shares[3])
{
    const int64_t first = (half_voxels + 2) / NODE_PITCH;
    for (int i = 0; i < 3; i++)
        shares[i] = sixteenths[llabs(NODE_PITCH * (first + i - 1) - half_voxels)];
    return first;
}

/* Returns the voxels of a word whose lower face across `axis` lies between the two masks. */
static inline uint64_t find_faces(const contact *c, int64_t word, int64_t y, int64_t z, int axis)
{
    const vf_mask *const masks[] = {c->first, c->second};
    uint64_t faces = 0;
    for (int i = 0; i < 2; i++)
        faces |= vf_mask_row(masks[i], y, z)[word] &
                 vf_mask_shifted(masks[1 - i],
                                 vf_mask_row(masks[1 - i], y - (axis == 1), z - (axis == 2)), word,
                                 -(axis == 0));
    return faces;
}

static void add_faces(const contact *c, int64_t z, int axis, int32_t share, int32_t (*counts)[3])
{
    for (int64_t y = axis == 1; y < c->first->size[1]; y++) {
        int32_t down[3], across[3];
        const int64_t row = share_out(2 * y + (axis != 1), down);
        for (int64_t word = 0; word < c->first->row_words; word++)
            for (uint64_t faces = find_faces(c, word, y, z, axis); faces; faces &= faces - 1) {
                const int64_t x = 64 * word + __builtin_ctzll(faces);
                const int64_t node = row * c->nodes[0] + share_out(2 * x + (axis != 0), across);
                for (int j = 0; j < 3; j++)
                    for (int i = 0; i < 3; i++)
                        counts[node + j * c->nodes[0] + i][axis] += share * down[j] * across[i];
            }
    }
}

static vf_status measure_layer(vf_task *task, void *state)
{
    const contact *c = state;
    const int64_t place = NODE_PITCH * (task->number - 1), nodes = c->nodes[0] * c->nodes[1];
    int32_t(*counts)[3] = memset(task->scratch, 0, (size_t)nodes * sizeof *counts);
    /* Faces across z lie at even places, and the others at odd ones. */
    for (int64_t at = VF_MAX(place - NODE_REACH, 1);
         at <= VF_MIN(place + NODE_REACH, 2 * c->first->size[2] - 1); at++)
        for (int axis = at % 2 ? 0 : 2; axis < (at % 2 ? 2 : 3); axis++)
            add_faces(c, at / 2, axis, sixteenths[llabs(at - place)], counts);
    double area = 0;
    for (int64_t node = 0; node < nodes; node++) {
        const double n[3] = {c->faces[0] * counts[node][0], c->faces[1] * counts[node][1],
                             c->faces[2] * counts[node][2]};
        area += sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]);
    }
    c->areas[task->number] = area / (16 * 16 * 16);
    return VF_OK;
}

vf_status vf_mask_measure_contact(vf_context *context, const vf_mask *first, const vf_mask *second,
                                  const double sides[3], double *area)
{
    contact c = {first, second,
                 .faces = {sides[1] * sides[2], sides[0] * sides[2], sides[0] * sides[1]}};
    for (int axis = 0; axis < 3; axis++)
        c.nodes[axis] = first->size[axis] / 2 + 3;
    VF_TRY(VF_ALLOCATE(context, c.areas, (uint64_t)c.nodes[2], "the surface"));
    const vf_tasks tasks = {measure_layer,
                            &c,
                            c.nodes[2],
                            .activity = "measuring the surface",
                            .scratch_bytes =
                                (uint64_t)(c.nodes[0] * c.nodes[1]) * sizeof(int32_t[3]),
                            .scratch_name = "the surface"};
    const vf_status status = vf_tasks_run(context, &tasks);
    *area = 0;
    for (int64_t layer = 0; layer < c.nodes[2]; layer++)
        *area += c.areas[layer];
    free(c.areas);
    return status;
}

/* ---- Euler number ---- */

/* Returns the signed count of the blocks of 1, 2, 4 and 8 voxels whose last row is (y, z). Joined
 * through faces, the full blocks are the vertices, edges, squares and cubes of a complex of
 * centres. Otherwise the blocks that are not empty are the cubes, squares, edges and vertices of
 * the voxels themselves, which are the blocks of the complement that are not full. */
static int64_t count_blocks(const vf_mask *mask, int64_t y, int64_t z, uint64_t complement)
{
    uint64_t earlier[4] = {complement, complement, complement, complement};
    int64_t sum = 0;
    for (int64_t word = 0; word <= mask->row_words; word++) {
        uint64_t rows[4];
        for (int i = 0; i < 4; i++) {
            const int64_t at[] = {y - i % 2, z - i / 2};
            const bool is_within = word < mask->row_words && at[0] >= 0 && at[1] >= 0 &&
                                   at[0] < mask->size[1] && at[1] < mask->size[2];
            rows[i] = complement ^ (is_within ? vf_mask_row(mask, at[0], at[1])[word] : 0);
        }
        const uint64_t full[4] = {rows[0], rows[0] & rows[1], rows[0] & rows[2],
                                  rows[0] & rows[1] & rows[2] & rows[3]};
        for (int i = 0; i < 4; i++) {
            const int runs = __builtin_popcountll(full[i] & ~(full[i] << 1 | earlier[i] >> 63));
            sum += i == 0 || i == 3 ? runs : -runs;
            earlier[i] = full[i];
        }
    }
    return sum;
}

int64_t vf_mask_euler_number(const vf_context *context, const vf_mask *mask, bool by_corners)
{
    int64_t sum = 0;
#pragma omp parallel for collapse(2) num_threads(context->threads) reduction(+ : sum)
    for (int64_t z = 0; z <= mask->size[2]; z++)
        for (int64_t y = 0; y <= mask->size[1]; y++)
            sum += count_blocks(mask, y, z, by_corners ? UINT64_MAX : 0);
    return sum;
}
