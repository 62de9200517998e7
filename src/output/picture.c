/* Writes pictures of slices as PNG files. */
#include "output/picture.h"

#include "base/file.h"

#include <math.h>
#include <png.h>

enum { STOPS = 6 };

/* Each ramp grows steadily lighter, the signed one toward both ends from a dark zero, so that
 * colour-blind readers see the right order and the fluid stands out from the solid. */
static const vf_colour ramps[][STOPS] = {[VF_RAMP_SPEED] = {{14, 12, 48},
                                                            {76, 24, 116},
                                                            {158, 44, 116},
                                                            {226, 82, 72},
                                                            {250, 160, 40},
                                                            {252, 240, 120}},
                                         [VF_RAMP_PRESSURE] = {{30, 20, 84},
                                                               {44, 72, 142},
                                                               {36, 122, 146},
                                                               {44, 166, 128},
                                                               {132, 206, 82},
                                                               {244, 230, 50}},
                                         [VF_RAMP_SIGNED] = {{130, 220, 255},
                                                             {44, 128, 216},
                                                             {12, 22, 48},
                                                             {44, 18, 12},
                                                             {216, 96, 36},
                                                             {255, 214, 110}}};

static uint8_t blend(uint8_t from, uint8_t to, double share)
{
    return (uint8_t)lround(from + share * (to - from));
}

vf_colour vf_colour_between(vf_colour from, vf_colour to, double share)
{
    share = fmin(fmax(share, 0), 1);
    return (vf_colour){blend(from.red, to.red, share), blend(from.green, to.green, share),
                       blend(from.blue, to.blue, share)};
}

vf_colour vf_ramp_colour(vf_ramp ramp, double share)
{
    const double place = fmin(fmax(share, 0), 1) * (STOPS - 1);
    const int stop = VF_MIN((int)place, STOPS - 2);
    return vf_colour_between(ramps[ramp][stop], ramps[ramp][stop + 1], place - stop);
}

/* A write error is left for the stream's owner to report. */
static vf_status write_png(vf_context *context, FILE *stream, void *user)
{
    const vf_picture *picture = user;
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)picture->width,
                     .height = (png_uint_32)picture->height,
                     .format = PNG_FORMAT_RGB};
    if (png_image_write_to_stdio(&png, stream, 0, picture->pixels, 0, NULL) || ferror(stream))
        return VF_OK;
    return VF_FAIL(context, VF_NO_MEMORY, "cannot make a picture: %s", png.message);
}

vf_status vf_picture_write(vf_context *context, const char *path, const vf_picture *picture)
{
    return vf_file_write(context, path, write_png, (void *)picture);
}
