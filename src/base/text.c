/* Numbers as messages show them. */
#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

vf_text vf_text_count(uint64_t count)
{
    char digits[24];
    const int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    vf_text out = {{0}};
    for (int from = 0, to = 0; from < length; from++) {
        if (from > 0 && (length - from) % 3 == 0)
            out.text[to++] = ',';
        out.text[to++] = digits[from];
    }
    return out;
}

vf_text vf_text_number(double value, int digits)
{
    vf_text number;
    snprintf(number.text, sizeof number.text, "%.*g", digits, value);
    const double rounded = strtod(number.text, NULL);
    return rounded >= 100 && rounded < 1e9 && (rounded >= 1000 || digits <= 3)
               ? vf_text_count((uint64_t)llround(rounded))
               : number;
}

vf_text vf_text_bytes(double bytes)
{
    static const char *const units[] = {"bytes", "kB", "MB", "GB", "TB", "PB", "EB"};
    size_t unit = 0;
    for (; bytes >= 999.5 && unit + 1 < VF_COUNT(units); unit++)
        bytes /= 1000;
    vf_text out;
    snprintf(out.text, sizeof out.text, "%.3g %s", bytes, units[unit]);
    return out;
}

vf_text vf_text_size(const int64_t size[3])
{
    vf_text out;
    snprintf(out.text, sizeof out.text, "%" PRId64 "x%" PRId64 "x%" PRId64, size[0], size[1],
             size[2]);
    return out;
}

vf_text vf_text_crop(const vf_crop *crop)
{
    vf_text out = {""};
    for (int axis = 0; axis < 3; axis++)
        vf_text_append(out.text, sizeof out.text, "%s%" PRId64 ":%" PRId64, axis ? "," : "",
                       crop->begin[axis], crop->end[axis]);
    return out;
}

void vf_text_append(char *text, size_t capacity, const char *format, ...)
{
    const size_t used = strlen(text);
    va_list values;
    va_start(values, format);
    vsnprintf(text + used, capacity - used, format, values);
    va_end(values);
}

vf_status vf_text_copy(vf_context *context, const char *text, char **copy)
{
    *copy = strdup(text);
    return *copy ? VF_OK : VF_FAIL(context, VF_NO_MEMORY, "not enough memory for a text");
}
