/* Slices as shaded characters, side by side. */
#include "cli/cli.h"

#include <inttypes.h>
#include <stdio.h>

enum { SLICE_COLUMNS = 24, SLICE_ROWS = 12 };

/* A character is the mean of the pixels under it, and twice as high as it is wide. */
static const char *shade_at(const vf_info_slice *slice, int64_t longest, int64_t column,
                            int64_t row)
{
    static const char *const shades[] = {" ", "░", "▒", "▓", "█"};
    const int64_t x0 = column * longest / SLICE_COLUMNS, y0 = row * longest / SLICE_ROWS;
    int64_t sum = 0, count = 0;
    for (int64_t y = y0; y < slice->height && (y == y0 || y < (row + 1) * longest / SLICE_ROWS);
         y++)
        for (int64_t x = x0;
             x < slice->width && (x == x0 || x < (column + 1) * longest / SLICE_COLUMNS);
             x++, count++)
            sum += slice->grey[y * slice->width + x];
    return count ? shades[sum / count * 5 / 256] : " ";
}

void cli_print_slices(const vf_info_slice *const *slices, size_t count)
{
    if (count == 0)
        return;
    int64_t longest = 1, tallest = 1;
    putchar('\n');
    for (size_t i = 0; i < count; i++) {
        const vf_info_slice *slice = slices[i];
        tallest = slice->height > tallest ? slice->height : tallest;
        longest = slice->width > longest ? slice->width : longest;
        printf("%s at %c = %-16" PRId64, slice->plane,
               'x' + 'y' + 'z' - slice->plane[0] - slice->plane[1], slice->position);
    }
    longest = tallest > longest ? tallest : longest;
    for (int64_t row = 0; row * longest / SLICE_ROWS < tallest; row++) {
        putchar('\n');
        for (size_t i = 0; i < count; i++) {
            for (int64_t column = 0; column < SLICE_COLUMNS; column++)
                fputs(shade_at(slices[i], longest, column, row), stdout);
            fputs("  ", stdout);
        }
    }
    putchar('\n');
}
