/* Draws short labels into pictures. */
#include "output/lettering.h"

#include <math.h>
#include <string.h>

/* A glyph is strokes with spaces between. A point is two hexadecimal digits, to the right and then
 * upward, on a grid whose baseline is at 3. After an asterisk it is a parabola's control point. */
enum { BASELINE = 3, DIGIT_HEIGHT = 11, GAP = 3, BLANK = 2, CURVE_PIECES = 6 };
#define RING "07*0b3b*6b67*6333*0307"
#define ARCH " 08*0b3b*6b6863"
#define CUP " 0b06*0333*6366 6b63"

static const struct {
    const char *letter, *strokes;
} glyphs[] = {{"a", RING " 6b63"},
              {"b", RING " 0e03"},
              {"c", "6a*5b3b*0b07*0333*5364"},
              {"d", RING " 6e63"},
              {"e", "0767*6b3b*0b07*0333*5364"},
              {"f", "4e*2e2c23 0b4b"},
              {"g", RING " 6b63*603010"},
              {"h", "0e03" ARCH},
              {"i", "0b03 0e0e"},
              {"j", "2b22*2000 2e2e"},
              {"k", "0e03 5b06 2853"},
              {"l", "0e03"},
              {"m", "0b03 09*0b2b*4b4943 49*4b6b*8b8983"},
              {"n", "0b03" ARCH},
              {"o", RING},
              {"p", RING " 0b00"},
              {"q", RING " 6b60"},
              {"r", "0b03 08*0b4b"},
              {"s", "5a*4b3b*0b09*0737*6765*6333*1304"},
              {"t", "2d25*2343 0b4b"},
              {"u", CUP},
              {"v", "0b336b"},
              {"w", "0b234a638b"},
              {"x", "0b63 036b"},
              {"y", "0b33 6b2100"},
              {"z", "0b6b0363"},
              {"µ", "0b00" CUP},
              {"K", "0e03 7e06 2873"},
              {"P", "030e3e*6e6b*683808"},
              {"0", "0809*0e3e*6e6968*6333*0308"},
              {"1", "0c3e33"},
              {"2", "0b*0e3e*6e6b*69470363"},
              {"3", "0c*1e3e*6e6b*6939*6966*6333*1305"},
              {"4", "535e0676"},
              {"5", "6e1e08*1939*6966*6333*1305"},
              {"6", "5e*0e0706*0333*6366*6939*0906"},
              {"7", "0e6e23"},
              {"8", "39*090b*0e3e*6e6b*6939*0906*0333*6366*6939"},
              {"9", "13*636a6b*6e3e*0e0b*0838*686b"},
              {".", "0303"},
              {",", "1301"},
              {"-", "0757"},
              {"+", "0868 353b"},
              {"/", "025e"},
              {"(", "3f*0c08*0431"},
              {")", "0f*3c38*3401"},
              {"%", "139e 0c*0e2e*4e4c*4a2a*0a0c 65*6787*a7a5*a383*6365"},
              {"<", "6b0764"},
              {">", "0b6704"}};

void vf_stroke_draw(const vf_picture *picture, const double from[2], const double to[2],
                    double width)
{
    const double dx = to[0] - from[0], dy = to[1] - from[1], reach = width / 2 + 1;
    const int64_t left = (int64_t)fmax(fmin(from[0], to[0]) - reach, 0),
                  top = (int64_t)fmax(fmin(from[1], to[1]) - reach, 0);
    const double right = fmin(fmax(from[0], to[0]) + reach, (double)picture->width),
                 bottom = fmin(fmax(from[1], to[1]) + reach, (double)picture->height);
    for (int64_t y = top; (double)y < bottom; y++)
        for (int64_t x = left; (double)x < right; x++) {
            const double px = (double)x + 0.5 - from[0], py = (double)y + 0.5 - from[1];
            const double along = fmin(fmax((px * dx + py * dy) / (dx * dx + dy * dy), 0), 1);
            const double cover = width / 2 + 0.5 - hypot(px - along * dx, py - along * dy);
            const uint8_t ink = (uint8_t)(255 - 230 * fmin(fmax(cover, 0), 1));
            vf_colour *pixel = &picture->pixels[y * picture->width + x];
            *pixel = (vf_colour){VF_MIN(pixel->red, ink), VF_MIN(pixel->green, ink),
                                 VF_MIN(pixel->blue, ink)};
        }
}

static int digit_of(char hexadecimal)
{
    return hexadecimal - (hexadecimal > '9' ? 'a' - 10 : '0');
}

/* Moves `*text` past its next letter, and returns that letter's strokes. */
static const char *take_glyph(const char **text)
{
    for (size_t i = 0; i < VF_COUNT(glyphs); i++)
        if (strncmp(*text, glyphs[i].letter, strlen(glyphs[i].letter)) == 0) {
            *text += strlen(glyphs[i].letter);
            return glyphs[i].strokes;
        }
    ++*text;
    return "";
}

static int advance_of(const char *strokes)
{
    int width = *strokes ? 0 : BLANK;
    while (*(strokes += strspn(strokes, " *"))) {
        width = VF_MAX(width, digit_of(*strokes));
        strokes += 2;
    }
    return width + GAP;
}

static void take_point(const char **strokes, vf_label_place place, double point[2])
{
    point[0] = place.x + digit_of((*strokes)[0]) * place.height / DIGIT_HEIGHT;
    point[1] = place.baseline - (digit_of((*strokes)[1]) - BASELINE) * place.height / DIGIT_HEIGHT;
    *strokes += 2;
}

static void draw_curve(const vf_picture *picture, double points[3][2], double width)
{
    double last[2] = {points[0][0], points[0][1]}, next[2];
    for (int piece = 1; piece <= CURVE_PIECES; piece++) {
        const double t = (double)piece / CURVE_PIECES;
        for (int i = 0; i < 2; i++)
            next[i] =
                (1 - t) * ((1 - t) * points[0][i] + 2 * t * points[1][i]) + t * t * points[2][i];
        vf_stroke_draw(picture, last, next, width);
        memcpy(last, next, sizeof last);
    }
}

static void draw_glyph(const vf_picture *picture, vf_label_place place, const char *strokes)
{
    while (*(strokes += strspn(strokes, " "))) {
        double points[3][2];
        take_point(&strokes, place, points[2]);
        while (*strokes && *strokes != ' ') {
            memcpy(points[0], points[2], sizeof points[0]);
            memcpy(points[1], points[2], sizeof points[1]);
            if (*strokes == '*') {
                strokes++;
                take_point(&strokes, place, points[1]);
            }
            take_point(&strokes, place, points[2]);
            draw_curve(picture, points, place.height / 8);
        }
    }
}

double vf_label_width(double height, const char *text)
{
    int width = -GAP;
    while (*text)
        width += advance_of(take_glyph(&text));
    return width * height / DIGIT_HEIGHT;
}

void vf_label_draw(const vf_picture *picture, vf_label_place place, const char *text)
{
    place.x -= place.anchor * vf_label_width(place.height, text);
    while (*text) {
        const char *strokes = take_glyph(&text);
        draw_glyph(picture, place, strokes);
        place.x += advance_of(strokes) * place.height / DIGIT_HEIGHT;
    }
}
