/* Parsers for the values of flags. */
#include "cli/cli.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool refuse(const cli_flag *flag, const char *value, const char *wanted)
{
    return cli_complain("%s is '%s'; give %s", flag->name, value, wanted);
}

/* The take_ functions move `*text` past what they recognise, with any spaces around it. */

static bool take_word(const char **text, const char *word)
{
    const char *start = *text + strspn(*text, " ");
    if (strncasecmp(start, word, strlen(word)) != 0)
        return false;
    *text = start + strlen(word) + strspn(start + strlen(word), " ");
    return true;
}

static bool take_whole(const char **text, int64_t *number)
{
    const char *start = *text + strspn(*text, " ");
    char *end = NULL;
    errno = 0;
    const int64_t taken = strtoll(start, &end, 10);
    if (!isdigit((unsigned char)*start) || errno)
        return false;
    *number = taken;
    *text = end + strspn(end, " ");
    return true;
}

static bool take_real(const char **text, double *number)
{
    char *end = NULL;
    *number = strtod(*text, &end);
    if (end == *text || isnan(*number))
        return false;
    *text = end + strspn(end, " ");
    return true;
}

bool cli_switch(vf_context *context, const cli_flag *flag, const char *value)
{
    (void)context, (void)value;
    *(bool *)flag->target = true;
    return true;
}

bool cli_text(vf_context *context, const cli_flag *flag, const char *value)
{
    (void)context;
    *(const char **)flag->target = value;
    return true;
}

bool cli_choice(vf_context *context, const cli_flag *flag, const char *value)
{
    (void)context;
    const char *word = flag->value_name;
    for (int place = 0; *word; place++) {
        const size_t length = strcspn(word, "|");
        if (strlen(value) == length && strncasecmp(word, value, length) == 0) {
            *(int *)flag->target = place;
            return true;
        }
        word += length + (word[length] == '|');
    }
    return cli_complain("%s is '%s'; choose from %s", flag->name, value, flag->value_name);
}

bool cli_precision(vf_context *context, const cli_flag *flag, const char *value)
{
    if (!cli_choice(context, flag, value))
        return false;
    *(int *)flag->target += VF_PRECISION_F32;
    return true;
}

static bool choose(vf_context *context, const cli_flag *flag, const char *value, int *place)
{
    cli_flag choice = *flag;
    choice.target = place;
    return cli_choice(context, &choice, value);
}

bool cli_axis(vf_context *context, const cli_flag *flag, const char *value)
{
    int place = 0;
    if (!choose(context, flag, value, &place))
        return false;
    *(unsigned *)flag->target = place < 3 ? 1U << place : 0;
    return true;
}

bool cli_byte_order(vf_context *context, const cli_flag *flag, const char *value)
{
    int place = 0;
    if (!choose(context, flag, value, &place))
        return false;
    *(bool *)flag->target = place == 1;
    return true;
}

bool cli_positive(vf_context *context, const cli_flag *flag, const char *value)
{
    (void)context;
    const char *rest = value;
    double *number = flag->target;
    return (take_real(&rest, number) && !*rest && *number > 0 && isfinite(*number)) ||
           refuse(flag, value, "a number above 0, such as 0.2 or 1e-3");
}

bool cli_number(vf_context *context, const cli_flag *flag, const char *value)
{
    (void)context;
    const char *rest = value;
    double *number = flag->target;
    return (take_real(&rest, number) && !*rest && isfinite(*number)) ||
           refuse(flag, value, "a number, such as 5 or -2.5");
}

bool cli_text_list(vf_context *context, const cli_flag *flag, const char *value)
{
    (void)context;
    cli_texts *list = flag->target;
    if (list->count == CLI_MAX_RANGES)
        return cli_complain("%s is given more than %d times", flag->name, CLI_MAX_RANGES);
    list->texts[list->count++] = value;
    return true;
}

bool cli_count(vf_context *context, const cli_flag *flag, const char *value)
{
    (void)context;
    const char *rest = value;
    double number = 0; /* It is read as a real number, so that 1e6 is a count. */
    if (!take_real(&rest, &number) || *rest || number < 1 || number > 0x1p53 ||
        number != floor(number))
        return refuse(flag, value, "a whole number from 1");
    *(int64_t *)flag->target = (int64_t)number;
    return true;
}

bool cli_whole(vf_context *context, const cli_flag *flag, const char *value)
{
    (void)context;
    const char *rest = value;
    return (take_whole(&rest, flag->target) && !*rest) ||
           refuse(flag, value, "a whole number from 0 to 2^63 - 1");
}

bool cli_count_list(vf_context *context, const cli_flag *flag, const char *value)
{
    (void)context;
    const char *rest = value;
    cli_counts *list = flag->target;
    bool valid = true;
    do
        valid = list->count < CLI_MAX_RANGES && take_whole(&rest, &list->values[list->count++]);
    while (valid && take_word(&rest, ","));
    return (valid && !*rest) ||
           refuse(flag, value, "whole numbers with commas between, as in 50,100,200");
}

bool cli_device(vf_context *context, const cli_flag *flag, const char *value)
{
    (void)context;
    const char *rest = value;
    int64_t index = VF_DEVICE_HOST;
    if (!(take_word(&rest, "host") || take_whole(&rest, &index)) || *rest || index > INT_MAX)
        return refuse(flag, value, "host, or a number from `voxflow devices`");
    *(int *)flag->target = (int)index;
    return true;
}

bool cli_length(vf_context *context, const cli_flag *flag, const char *value)
{
    return vf_length_parse(context, value, flag->target) == VF_OK ||
           cli_complain("%s %s", flag->name, vf_context_message(context));
}

/* A lone comma is more likely a decimal one, which the length's own message explains. */
bool cli_voxel_sides(vf_context *context, const cli_flag *flag, const char *value)
{
    double *sides = flag->target;
    char texts[3][100], rest = 0;
    const bool has_three =
        sscanf(value, "%99[^,],%99[^,],%99[^,]%c", texts[0], texts[1], texts[2], &rest) == 3;
    for (int axis = 0; axis < 3; axis++)
        if (vf_length_parse(context, has_three ? texts[axis] : value, &sides[axis]) != VF_OK)
            return cli_complain("%s %s%s", flag->name, vf_context_message(context),
                                strchr(value, ',') ? "; three sides are written 1um,1um,2um" : "");
    return true;
}

bool cli_cylinder(vf_context *context, const cli_flag *flag, const char *value)
{
    return vf_cylinder_parse(context, value, flag->target) == VF_OK ||
           cli_complain("%s %s", flag->name, vf_context_message(context));
}

bool cli_viscosity(vf_context *context, const cli_flag *flag, const char *value)
{
    return vf_viscosity_parse(context, value, flag->target) == VF_OK ||
           cli_complain("%s %s", flag->name, vf_context_message(context));
}

bool cli_speed(vf_context *context, const cli_flag *flag, const char *value)
{
    return vf_speed_parse(context, value, flag->target) == VF_OK ||
           cli_complain("%s %s", flag->name, vf_context_message(context));
}

bool cli_kinematic(vf_context *context, const cli_flag *flag, const char *value)
{
    return vf_kinematic_viscosity_parse(context, value, flag->target) == VF_OK ||
           cli_complain("%s %s", flag->name, vf_context_message(context));
}

bool cli_gradient(vf_context *context, const cli_flag *flag, const char *value)
{
    return vf_gradient_parse(context, value, flag->target) == VF_OK ||
           cli_complain("%s %s", flag->name, vf_context_message(context));
}

bool cli_tension(vf_context *context, const cli_flag *flag, const char *value)
{
    return vf_tension_parse(context, value, flag->target) == VF_OK ||
           cli_complain("%s %s", flag->name, vf_context_message(context));
}

static bool cli_pressure(vf_context *context, const cli_flag *flag, const char *value)
{
    return vf_pressure_parse(context, value, flag->target) == VF_OK ||
           cli_complain("%s %s", flag->name, vf_context_message(context));
}

/* Reads items with commas between, each with its own unit. */
static bool take_list(vf_context *context, const cli_flag *flag, const char *value,
                      cli_parser *parse)
{
    cli_numbers *list = flag->target;
    for (const char *rest = value;; rest++) {
        char item[100];
        const size_t length = strcspn(rest, ",");
        if (list->count == CLI_MAX_RANGES || length >= sizeof item)
            return refuse(flag, value, "up to 256 items with commas between");
        snprintf(item, sizeof item, "%.*s", (int)length, rest);
        if (!parse(context, &(cli_flag){flag->name, .target = &list->values[list->count++]}, item))
            return false;
        if (!*(rest += length))
            return true;
    }
}

bool cli_number_list(vf_context *context, const cli_flag *flag, const char *value)
{
    return take_list(context, flag, value, cli_number);
}

bool cli_pressure_list(vf_context *context, const cli_flag *flag, const char *value)
{
    return take_list(context, flag, value, cli_pressure);
}

bool cli_viscosity_list(vf_context *context, const cli_flag *flag, const char *value)
{
    return take_list(context, flag, value, cli_viscosity);
}

bool cli_size(vf_context *context, const cli_flag *flag, const char *value)
{
    (void)context;
    const char *rest = value;
    int64_t *size = flag->target;
    int sides = 0;
    bool valid = true;
    do
        valid = sides < 3 && take_whole(&rest, &size[sides]) && size[sides++] > 0;
    while (valid && (take_word(&rest, "x") || take_word(&rest, "×")));
    if (!valid || *rest)
        return refuse(flag, value, "sides from 1, x first, as in 400x400x300, or one for a cube");
    if (sides == 1)
        size[1] = size[2] = size[0];
    if (sides == 2)
        size[2] = 1;
    return true;
}

bool cli_crop(vf_context *context, const cli_flag *flag, const char *value)
{
    (void)context;
    const char *rest = value;
    vf_crop *crop = flag->target;
    *crop = (vf_crop){0};
    bool valid = true;
    for (int axis = 0; axis < 3 && valid; axis++) {
        valid = axis == 0 || take_word(&rest, ",");
        take_whole(&rest, &crop->begin[axis]); /* Either end may be left out. */
        valid = valid && take_word(&rest, ":");
        if (valid && take_whole(&rest, &crop->end[axis]) && crop->end[axis] <= crop->begin[axis])
            return cli_complain("%s '%s' is empty along %c; each end must lie past its start",
                                flag->name, value, 'x' + axis);
    }
    return (valid && !*rest) ||
           refuse(flag, value, "three ranges from 0, as in 0:200,0:200,50:250");
}

bool cli_values(vf_context *context, const cli_flag *flag, const char *value)
{
    (void)context;
    const char *rest = value;
    cli_ranges *list = flag->target;
    bool valid = true;
    do {
        if (list->count == CLI_MAX_RANGES)
            return cli_complain("%s has more than %d items; join them into ranges such as 0:89",
                                flag->name, CLI_MAX_RANGES);
        vf_value_range *range = &list->ranges[list->count++];
        const bool is_dark = take_word(&rest, "dark");
        if (is_dark || take_word(&rest, "bright")) {
            *range = is_dark ? VF_PORE_DARK : VF_PORE_BRIGHT;
            continue;
        }
        valid = take_real(&rest, &range->low);
        range->high = range->low;
        if (valid && take_word(&rest, ":"))
            valid = take_real(&rest, &range->high);
    } while (valid && take_word(&rest, ","));
    return (valid && !*rest) ||
           refuse(flag, value, "stored values or ranges, as in 0 or 1,2 or 0:89");
}
