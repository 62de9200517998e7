/* Writes a picture with its scale bar and its colour bar beneath it. */
#include "output/legend.h"

#include "base/memory.h"
#include "base/text.h"
#include "output/lettering.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_WIDTH = 400, TICKS = 4 };
/* A value is clipped once it is this share of the bar beyond an end. */
#define SLACK 0.005

static const vf_colour clipped[][2] = {[VF_RAMP_SPEED] = {{60, 255, 170}, {90, 255, 255}},
                                       [VF_RAMP_PRESSURE] = {{230, 60, 230}, {255, 70, 40}},
                                       [VF_RAMP_SIGNED] = {{60, 255, 170}, {255, 40, 110}}};

vf_colour vf_colour_of(const vf_colour_bar *bar, double value)
{
    const double share = bar->high > bar->low ? (value - bar->low) / (bar->high - bar->low) : 0.5;
    if (share < -SLACK || share > 1 + SLACK)
        return clipped[bar->ramp][share > 0];
    return vf_ramp_colour(bar->ramp, pow(fmax(share, 0), 1 / bar->power));
}

/* Everything in a legend is measured in `unit`, the height of its digits. */
typedef struct {
    vf_picture picture;
    double unit, top;
} sheet;

static void label(const sheet *s, double x, double line, double anchor, const char *text)
{
    vf_label_draw(&s->picture, (vf_label_place){x, s->top + line * s->unit, s->unit, anchor}, text);
}

static void fill_column(const sheet *s, double x, double from, double to, vf_colour colour)
{
    for (int64_t y = lround(s->top + from * s->unit); y < lround(s->top + to * s->unit); y++)
        s->picture.pixels[y * s->picture.width + (int64_t)x] = colour;
}

/* Its length is the largest of 1, 2 or 5 times a power of ten that fits in `room` pixels. */
static void draw_scale(const sheet *s, const vf_legend *legend, double pixel, double room)
{
    static const char *const units[] = {"km", "m", "mm", "µm", "nm"};
    const double decade = pow(10, floor(log10(room * pixel))), leading = room * pixel / decade;
    const double length = decade * (leading >= 5 ? 5 : leading >= 2 ? 2 : 1);
    const int unit = (int)fmin(fmax(ceil(-log10(length) / 3 - 1e-9), -1), 3);
    char text[100] = "";
    if (legend->is_in_metres)
        vf_text_append(text, sizeof text, "%s %s", vf_text_number(length * pow(1000, unit), 2).text,
                       units[unit + 1]);
    else
        vf_text_append(text, sizeof text, "%s voxel%s", vf_text_number(length, 2).text,
                       length == 1 ? "" : "s");
    for (int64_t x = 0; x < lround(length / pixel); x++)
        fill_column(s, s->unit / 2 + (double)x, 1, 1.5, (vf_colour){25, 25, 25});
    label(s, s->unit + length / pixel, 1.75, 0, text);
}

static bool has_colour(const vf_picture *picture, vf_colour colour)
{
    for (int64_t i = 0; i < picture->width * picture->height; i++)
        if (memcmp(&picture->pixels[i], &colour, sizeof colour) == 0)
            return true;
    return false;
}

static void draw_colours(const sheet *s, const vf_colour_bar *bar, const vf_picture *picture)
{
    const double left = 3 * s->unit;
    const double width = fmin((double)s->picture.width - 2 * left, 34 * s->unit);
    char title[200] = "";
    bool is_clipped = false;
    for (int64_t x = 0; x < lround(width); x++)
        fill_column(s, left + (double)x, 4.8, 5.8, vf_ramp_colour(bar->ramp, (double)x / width));
    for (int end = 0; end < 2; end++) {
        const int64_t length =
            has_colour(picture, clipped[bar->ramp][end]) ? lround(1.5 * s->unit) : 0;
        is_clipped |= length > 0;
        for (int64_t x = 0; x < length; x++) {
            const double half = 0.5 * (1 - (double)x / (double)length);
            fill_column(s, end ? left + width + 2 + (double)x : left - 3 - (double)x, 5.3 - half,
                        5.3 + half, clipped[bar->ramp][end]);
        }
    }
    for (int tick = 0; tick <= TICKS; tick++) {
        const double share = (double)tick / TICKS, x = left + share * width;
        vf_stroke_draw(&s->picture, (double[]){x, s->top + 5.8 * s->unit},
                       (double[]){x, s->top + 6.2 * s->unit}, s->unit / 10);
        const vf_text value =
            vf_text_number(bar->low + (bar->high - bar->low) * pow(share, bar->power), 3);
        /* A character is about a unit wide, and a long first label must stay on the sheet. */
        label(s, x, 7.7, fmin(0.5, x / s->unit / (double)strlen(value.text)), value.text);
    }
    vf_text_append(title, sizeof title, "%s (%s)%s", bar->title, bar->unit,
                   is_clipped ? ", clipped" : "");
    label(s, left, 4.2, 0, title);
}

vf_status vf_legend_write(vf_context *context, const char *path, const vf_picture *picture,
                          int64_t zoom, const vf_legend *legend)
{
    const int64_t width = zoom * picture->width, height = zoom * picture->height;
    sheet s = {{VF_MAX(width, LEAST_WIDTH), height, NULL}, .top = (double)height};
    s.unit = round(fmin((double)s.picture.width / 38, fmax((double)height / 38, 14)));
    s.picture.height += lround(s.unit * (legend->bar ? 8.4 : 2.6));
    const uint64_t pixels = (uint64_t)(s.picture.width * s.picture.height);
    VF_TRY(VF_ALLOCATE(context, s.picture.pixels, pixels, "a picture"));
    memset(s.picture.pixels, UINT8_MAX, pixels * sizeof(vf_colour));
    for (int64_t y = 0; y < height; y++)
        for (int64_t x = 0; x < width; x++)
            s.picture.pixels[y * s.picture.width + x] =
                picture->pixels[y / zoom * picture->width + x / zoom];
    draw_scale(&s, legend, legend->pixel / (double)zoom,
               fmin((double)s.picture.width / 4, 12 * s.unit));
    if (legend->caption)
        label(&s, (double)s.picture.width - s.unit / 2, 1.75, 1, legend->caption);
    if (legend->bar)
        draw_colours(&s, legend->bar, picture);
    const vf_status status = vf_picture_write(context, path, &s.picture);
    free(s.picture.pixels);
    return status;
}
