/* Infers the size of an array from the correlation of its voxels. */
#include "image/formats/likeness.h"

#include "base/memory.h"
#include "base/random.h"

#include <math.h>
#include <string.h>

enum { EXCERPT_BYTES = 32 << 20, PAIRS = 1 << 14, FEWEST_DIFFERENCES = 64, SHORTEST_ROW = 4 };
/* Neighbours are alike if they differ by less than this share of what voxels further off do. */
#define ALIKE 0.8
/* Another order of the sides is far better if it lowers that share by this factor. */
#define FAR_BETTER 1.3
/* A picture that is longer than this for its width is more likely a volume whose slices were not
 * recognised. */
#define LONGEST_PICTURE 8

vf_status vf_excerpt_read(vf_context *context, vf_source *source, const vf_image *image,
                          uint64_t offset, int64_t total, vf_excerpt *excerpt)
{
    const uint64_t width = vf_voxel_bytes(image->type);
    const int64_t count = VF_MIN(total, (int64_t)(EXCERPT_BYTES / width));
    /* The ends of a scan are often empty, but the middle of a compressed one is slow to reach. */
    *excerpt = (vf_excerpt){image->type, total,
                            .first = vf_source_is_stream(source) ? 0 : (total - count) / 2};
    uint64_t got = 0;
    VF_TRY(VF_ALLOCATE(context, excerpt->voxels, (uint64_t)count * width, "a part of the image"));
    VF_TRY(vf_source_peek(context, source, offset + (uint64_t)excerpt->first * width,
                          excerpt->voxels, (uint64_t)count * width, &got));
    excerpt->count = (int64_t)(got / width);
    if (image->big_endian)
        vf_voxels_swap_bytes(image->type, excerpt->voxels, excerpt->count);
    return VF_OK;
}

void vf_excerpt_merge(vf_excerpt *bytes, int64_t width)
{
    const int64_t skipped = (width - bytes->first % width) % width;
    const int64_t count = VF_MAX(bytes->count - skipped, 0) / width;
    for (int64_t i = 0; i < count; i++) {
        int64_t sum = width - 1; /* Rounding up keeps a label of 1 apart from 0. */
        for (int64_t byte = 0; byte < width; byte++)
            sum += bytes->voxels[skipped + i * width + byte];
        bytes->voxels[i] = (uint8_t)(sum / width);
    }
    *bytes = (vf_excerpt){VF_UINT8, bytes->total / width, (bytes->first + skipped) / width, count,
                          bytes->voxels};
}

typedef struct {
    double mean;
    int64_t count; /* So many pairs differ. */
} differences;

/* Compares pairs of voxels that lie `lag` apart. With a `block`, it takes only those pairs that lie
 * within one block of that many voxels. */
static differences compare(const vf_excerpt *excerpt, int64_t lag, int64_t block)
{
    const int64_t starts = excerpt->count - lag, pairs = VF_MIN(starts, PAIRS);
    differences found = {0};
    uint64_t random = 1;
    for (int64_t i = 0; i < pairs; i++) {
        const int64_t at =
            pairs == starts ? i : (int64_t)(vf_random_bits(&random) % (uint64_t)starts);
        if (block && (excerpt->first + at) % block + lag >= block)
            continue;
        double here = 0, there = 0;
        vf_voxels_widen(excerpt->type, excerpt->voxels, at, 1, &here);
        vf_voxels_widen(excerpt->type, excerpt->voxels, at + lag, 1, &there);
        if (here != there && isfinite(here - there)) {
            found.mean += fabs(here - there) / (double)pairs;
            found.count++;
        }
    }
    return found;
}

/* Returns how much voxels differ from those a layer of `side` steps further on, as a share of how
 * much they differ from those half a layer nearer or further. It is NaN where the excerpt does not
 * tell. */
static double contrast(const vf_excerpt *excerpt, int64_t step, int64_t side)
{
    const int64_t lag = step * side, half = step * (side / 2);
    const differences nearer = compare(excerpt, lag - half, 0);
    const differences further = compare(excerpt, lag + half, 0);
    if (half == 0 || VF_MIN(nearer.count, further.count) < FEWEST_DIFFERENCES)
        return NAN;
    return compare(excerpt, lag, 0).mean / fmin(nearer.mean, further.mean);
}

/* Returns the worse of the contrasts between rows and between slices, for a size with its sides of
 * 1 last. */
static double worst_contrast(const vf_excerpt *excerpt, const int64_t size[3])
{
    const double rows = contrast(excerpt, 1, size[0]);
    return size[2] > 1 && !isnan(rows) ? fmax(rows, contrast(excerpt, size[0], size[1])) : rows;
}

/* A side of 1 does not change where any voxel lies in the file. */
static void put_long_sides_first(const int64_t size[3], const int order[3], int64_t sides[3])
{
    sides[0] = sides[1] = sides[2] = 1;
    for (int i = 0, used = 0; i < 3; i++)
        if (size[order[i]] > 1)
            sides[used++] = size[order[i]];
}

/* An image that was tiled from one cell looks even smoother when it is cut at the cell's edges. */
static bool cuts_into_copies(const vf_excerpt *excerpt, const int64_t size[3],
                             const int64_t other[3])
{
    const int64_t slice = size[0] * size[1], other_slice = other[0] * other[1];
    return (other[0] < size[0] && compare(excerpt, other[0], size[0]).count == 0) ||
           (other_slice < slice && compare(excerpt, other_slice, slice).count == 0);
}

bool vf_likeness_find_order(const vf_excerpt *excerpt, const int64_t size[3], int64_t better[3])
{
    static const int orders[][3] = {{0, 1, 2}, {2, 1, 0}, {1, 0, 2},
                                    {0, 2, 1}, {1, 2, 0}, {2, 0, 1}};
    int64_t given[3];
    put_long_sides_first(size, orders[0], given);
    const double as_given = worst_contrast(excerpt, given);
    if (isnan(as_given))
        return false;
    const double bar = fmin(ALIKE, as_given / FAR_BETTER);
    double best = bar;
    for (size_t i = 1; i < VF_COUNT(orders); i++) {
        int64_t other[3];
        put_long_sides_first(size, orders[i], other);
        const double found = worst_contrast(excerpt, other);
        if (found < best && !cuts_into_copies(excerpt, given, other)) {
            best = found;
            memcpy(better, other, sizeof other);
        }
    }
    return best < bar;
}

/* Of the layers of `step` × side voxels, for a side that divides `steps` and is at most `longest`,
 * finds the one whose neighbours differ least. Returns that side, or 0 if no neighbours
 * are alike. */
static int64_t find_side(const vf_excerpt *excerpt, int64_t step, int64_t steps, int64_t longest)
{
    int64_t best = 0;
    double least = INFINITY;
    longest = VF_MIN(longest, excerpt->count / step);
    for (int64_t low = 2; low <= longest && low * low <= steps; low++)
        for (int i = 0; i < 2 && steps % low == 0; i++) {
            const int64_t side = i ? steps / low : low;
            if (side < SHORTEST_ROW || side > longest)
                continue;
            const double mean = compare(excerpt, step * side, 0).mean;
            if (mean < least && contrast(excerpt, step, side) < ALIKE) {
                least = mean;
                best = side;
            }
        }
    return best;
}

bool vf_likeness_find_size(const vf_excerpt *excerpt, int64_t size[3])
{
    const int64_t total = excerpt->total;
    const int64_t layer = find_side(excerpt, 1, total, total / 2);
    if (!layer)
        return false;
    /* The layer whose neighbours are most alike is a slice if it has rows, and else a row. */
    const int64_t row = find_side(excerpt, 1, layer, layer / SHORTEST_ROW);
    const int64_t rows =
        row ? layer / row : find_side(excerpt, layer, total / layer, total / layer / 3);
    size[0] = row ? row : layer;
    size[1] = rows ? rows : total / layer;
    size[2] = total / size[0] / size[1];
    return size[2] > 1 || VF_MAX(size[0], size[1]) <= LONGEST_PICTURE * VF_MIN(size[0], size[1]);
}

/* Each byte of a wide voxel is more like the same byte of the next voxel than like its
 * own others. */
bool vf_likeness_find_wider_type(const vf_excerpt *bytes, vf_voxel_type *type)
{
    static const vf_voxel_type wider[] = {VF_FLOAT64, VF_FLOAT32, VF_UINT16};
    for (size_t i = 0; i < VF_COUNT(wider); i++) {
        const int64_t width = (int64_t)vf_voxel_bytes(wider[i]);
        if (bytes->total % width == 0 && contrast(bytes, 1, width) < ALIKE) {
            *type = wider[i];
            return true;
        }
    }
    return false;
}
