/* Draws plots as SVG. Coordinates are integers, so no locale can give them a decimal comma. */
#include "output/plot.h"

#include "base/text.h"
#include "output/html.h"

#include <math.h>
#include <string.h>

enum {
    WIDTH = 510,
    LEFT = 76,
    RIGHT = 486,
    TOP = 34,
    BOTTOM = 284,
    BAR_PITCH = 30,
    MARKED_UP_TO = 20
};

/* These are Okabe and Ito's colours, which colour-blind readers can tell apart. */
static const char *colour_of(const vf_curve *series)
{
    static const char *const colours[] = {"#009e73", "#0072b2", "#e69f00", "#cc79a7",
                                          "#56b4e9", "#d55e00", "#555"};
    return colours[(size_t)series->colour % VF_COUNT(colours)];
}

vf_curve *vf_plot_add(vf_plot *plot, const char *name, vf_curve_style style, int colour)
{
    plot->count = VF_MIN(plot->count + 1, VF_PLOT_SERIES);
    plot->series[plot->count - 1] = (vf_curve){.name = name, .style = style, .colour = colour};
    return &plot->series[plot->count - 1];
}

void vf_curve_add(vf_curve *series, double x, double y)
{
    series->count = VF_MIN(series->count + 1, VF_PLOT_POINTS);
    int i = series->count - 1;
    for (; i > 0 && series->x[i - 1] > x; i--) {
        series->x[i] = series->x[i - 1];
        series->y[i] = series->y[i - 1];
    }
    series->x[i] = x;
    series->y[i] = y;
}

/* Ticks are at low, low + step, ... high. On a logarithmic axis, these are logarithms. */
typedef struct {
    int log_base;
    double low, high, step;
    int from_pixel, to_pixel;
} scale;

static double transform(int log_base, double value)
{
    return log_base ? log(value) / log(log_base) : value;
}

static scale scale_of(const vf_plot *plot, bool vertical)
{
    scale s = {(vertical ? plot->y : plot->x).log_base,
               INFINITY,
               -INFINITY,
               1,
               vertical ? BOTTOM : LEFT,
               vertical ? TOP : RIGHT};
    for (const vf_curve *series = plot->series; series < plot->series + plot->count; series++)
        for (int i = 0; i < series->count; i++) {
            const double value = transform(s.log_base, (vertical ? series->y : series->x)[i]);
            s.low = isfinite(value) ? fmin(s.low, value) : s.low;
            s.high = isfinite(value) ? fmax(s.high, value) : s.high;
        }
    const bool is_free = (vertical ? plot->y : plot->x).is_free;
    /* There is nothing to show. */
    if (s.low > s.high || (!s.log_base && !is_free && s.high <= 0)) {
        s.low = 0;
        s.high = 1;
    }
    if (!s.log_base) {
        if (is_free)
            s.high = fmax(s.high, s.low + 1e-4 * fabs(s.low) + 1e-30);
        else
            s.low = vertical ? fmin(s.low, 0.95 * s.high) : 0; /* Bars must start at zero. */
        const double decade = pow(10, floor(log10((s.high - s.low) / 5)));
        const double leading = (s.high - s.low) / 5 / decade;
        s.step = decade * (leading > 5 ? 10 : leading > 2 ? 5 : 2);
    }
    s.low = floor(s.low / s.step + 1e-9) * s.step;
    s.high = fmax(ceil(s.high / s.step - 1e-9) * s.step, s.low + s.step);
    return s;
}

static double place_of(const scale *s, double value)
{
    const double share = (transform(s->log_base, value) - s->low) / (s->high - s->low);
    return s->from_pixel + share * (s->to_pixel - s->from_pixel);
}

static int pixel_of(const scale *s, double value)
{
    return (int)lround(place_of(s, value));
}

static vf_text label_of(double value)
{
    vf_text label = vf_text_count((uint64_t)llround(value));
    if (value < 999.5 || value != round(value) || value > 1e8)
        snprintf(label.text, sizeof label.text, "%.6g", value);
    return label;
}

static void write_text(FILE *page, int x, int y, const char *attributes, const char *text)
{
    fprintf(page, "<text x='%d' y='%d' %s>", x, y, attributes);
    vf_html_text(page, text);
    fputs("</text>\n", page);
}

/* `bottom` is where the plotting area ends. */
static void write_axis(FILE *page, const scale *s, const char *label, bool vertical, int bottom)
{
    for (int i = 0; i <= lround((s->high - s->low) / s->step); i++) {
        const double tick = (round(s->low / s->step) + i) * s->step + 0.0,
                     value = s->log_base ? pow(s->log_base, tick) : tick;
        const int at = pixel_of(s, value);
        fprintf(page, "<path d='M%d %d%c%d' stroke='#dde2e8'/>", vertical ? LEFT : at,
                vertical ? at : TOP, vertical ? 'H' : 'V', vertical ? RIGHT : bottom);
        write_text(page, vertical ? LEFT - 6 : at, vertical ? at + 4 : bottom + 16,
                   vertical ? "text-anchor='end'" : "text-anchor='middle'", label_of(value).text);
    }
    if (vertical)
        write_text(page, -(TOP + bottom) / 2, 14, "text-anchor='middle' transform='rotate(-90)'",
                   label);
    else
        write_text(page, (LEFT + RIGHT) / 2, bottom + 34, "text-anchor='middle'", label);
}

static void begin_svg(FILE *page, const vf_plot *plot, int height)
{
    fprintf(page,
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' role='img' "
            "font-family='system-ui,sans-serif' font-size='12' style='background:#fff'>\n",
            WIDTH, height);
    write_text(page, LEFT, 20, "font-weight='bold' font-size='13'", plot->title);
}

static bool is_drawn(const vf_curve *series, int i, const scale *x, const scale *y)
{
    return isfinite(transform(x->log_base, series->x[i]) + transform(y->log_base, series->y[i]));
}

/* A line's points are in tenths of a pixel, since whole ones make a smooth curve seem to ripple. */
static void write_vertex(FILE *page, double x, double y)
{
    fprintf(page, "%lde-1,%lde-1 ", lround(10 * x), lround(10 * y));
}

static void write_line(FILE *page, const vf_curve *series, const scale *x, const scale *y)
{
    fprintf(page, "<polyline fill='none' stroke='%s' %s points='", colour_of(series),
            series->style == VF_CURVE_GUIDE ? "stroke-dasharray='5 3'" : "stroke-width='2'");
    for (int i = 0; i < series->count; i++) {
        if (!is_drawn(series, i, x, y))
            continue;
        write_vertex(page, place_of(x, series->x[i]), place_of(y, series->y[i]));
        if (series->style == VF_CURVE_STEPS && i + 1 < series->count)
            write_vertex(page, place_of(x, series->x[i + 1]), place_of(y, series->y[i]));
    }
    fputs("'/>\n", page);
}

/* Markers shrink as their colour's index grows, so that all show where they coincide. */
static void write_series(FILE *page, const vf_curve *series, const scale *x, const scale *y)
{
    const vf_curve_style style = series->style;
    if (style != VF_CURVE_POINTS && style != VF_CURVE_DOTS)
        write_line(page, series, x, y);
    const int radius = style == VF_CURVE_POINTS ? VF_MAX(9 - 2 * series->colour, 3)
                       : style == VF_CURVE_DOTS ? 4
                                                : 3;
    const bool marked = style == VF_CURVE_POINTS || style == VF_CURVE_DOTS ||
                        (style == VF_CURVE_LINE && series->count <= MARKED_UP_TO);
    for (int i = 0; i < series->count && marked; i++)
        if (is_drawn(series, i, x, y))
            fprintf(page, "<circle cx='%d' cy='%d' r='%d' fill='%s'%s><title>%s</title></circle>\n",
                    pixel_of(x, series->x[i]), pixel_of(y, series->y[i]), radius, colour_of(series),
                    style == VF_CURVE_DOTS ? " fill-opacity='.6'" : "",
                    vf_text_number(series->y[i], 4).text);
}

void vf_plot_write(FILE *page, const vf_plot *plot)
{
    const scale x = scale_of(plot, false), y = scale_of(plot, true);
    begin_svg(page, plot, BOTTOM + 70);
    write_axis(page, &x, plot->x.label, false, BOTTOM);
    write_axis(page, &y, plot->y.label, true, BOTTOM);
    int legend = LEFT;
    for (const vf_curve *series = plot->series; series < plot->series + plot->count; series++) {
        write_series(page, series, &x, &y);
        if (!series->name)
            continue;
        fprintf(page, "<circle cx='%d' cy='%d' r='5' fill='%s'/>", legend + 5, BOTTOM + 52,
                colour_of(series));
        write_text(page, legend + 14, BOTTOM + 56, "", series->name);
        legend += VF_MAX(80, 28 + 13 * (int)strlen(series->name) / 2);
    }
    fputs("</svg>\n", page);
}

void vf_plot_write_bars(FILE *page, const vf_plot *plot)
{
    const scale x = scale_of(plot, false);
    const int bottom = TOP + plot->count * BAR_PITCH;
    begin_svg(page, plot, bottom + 48);
    write_axis(page, &x, plot->x.label, false, bottom);
    for (int i = 0; i < plot->count; i++) {
        const vf_curve *bar = &plot->series[i];
        const int middle = TOP + i * BAR_PITCH + BAR_PITCH / 2;
        const int from = bar->count == 2 ? pixel_of(&x, bar->x[0]) : LEFT;
        const int to =
            bar->count == 2 ? VF_MAX(pixel_of(&x, bar->x[1]), from + 1) : pixel_of(&x, bar->x[0]);
        fprintf(page, "<path d='M%d %dH%d' stroke='%s' stroke-width='18'/>", from, middle, to,
                colour_of(bar));
        if (bar->count == 3)
            fprintf(page, "<path d='M%d %dv8m0-4H%dm0-4v8' stroke='#1c2430' fill='none'/>",
                    pixel_of(&x, bar->x[1]), middle - 4, pixel_of(&x, bar->x[2]));
        write_text(page, LEFT - 6, middle + 4, "text-anchor='end'", bar->name);
    }
    if (plot->count > 0 && plot->series[0].count == 2)
        fprintf(page, "<path d='M%d %dV%d' stroke='#1c2430'/>", pixel_of(&x, 1), TOP, bottom);
    fputs("</svg>\n", page);
}
