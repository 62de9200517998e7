/* Turns the library's table of a study's options into flags. */
#include "cli/cli.h"

#include <stdlib.h>
#include <string.h>

/* A list is read into storage of the command's own, to which the study's struct then points. */
struct cli_study_flag {
    const vf_option *row;
    char *owner;
    union {
        cli_ranges ranges;
        cli_counts counts;
        cli_numbers numbers;
        cli_texts texts;
    } list;
};

static cli_parser *parser_of(vf_option_kind kind)
{
    switch (kind) {
    case VF_OPTION_SWITCH:
        return cli_switch;
    case VF_OPTION_PATH:
    case VF_OPTION_VOXEL_TYPE:
        return cli_text;
    case VF_OPTION_CHOICE:
        return cli_choice;
    case VF_OPTION_PRECISION:
        return cli_precision;
    case VF_OPTION_AXES:
        return cli_axis;
    case VF_OPTION_BYTE_ORDER:
        return cli_byte_order;
    case VF_OPTION_NUMBER:
        return cli_number;
    case VF_OPTION_POSITIVE:
        return cli_positive;
    case VF_OPTION_LENGTH:
        return cli_length;
    case VF_OPTION_SPEED:
        return cli_speed;
    case VF_OPTION_VISCOSITY:
        return cli_viscosity;
    case VF_OPTION_KINEMATIC_VISCOSITY:
        return cli_kinematic;
    case VF_OPTION_GRADIENT:
        return cli_gradient;
    case VF_OPTION_TENSION:
        return cli_tension;
    case VF_OPTION_COUNT:
        return cli_count;
    case VF_OPTION_WHOLE:
        return cli_whole;
    case VF_OPTION_SIZE:
        return cli_size;
    case VF_OPTION_CROP:
        return cli_crop;
    case VF_OPTION_VALUE_LIST:
        return cli_values;
    case VF_OPTION_COUNT_LIST:
        return cli_count_list;
    case VF_OPTION_NUMBER_LIST:
        return cli_number_list;
    case VF_OPTION_PRESSURE_LIST:
        return cli_pressure_list;
    case VF_OPTION_VISCOSITY_LIST:
        return cli_viscosity_list;
    case VF_OPTION_SETTING_LIST:
    case VF_OPTION_PHASE_LIST:
        return cli_text_list;
    case VF_OPTION_VOXEL_SIDES:
        return cli_voxel_sides;
    case VF_OPTION_CYLINDER:
        return cli_cylinder;
    case VF_OPTION_STRUCT:
        break;
    }
    return NULL;
}

static char *find_struct(const cli_syntax *syntax, const char *name, size_t least_size)
{
    for (const cli_struct *s = syntax->structs; s < syntax->structs + CLI_STRUCTS && s->name; s++)
        if (strcmp(s->name, name) == 0 && least_size <= s->size)
            return s->address;
    return NULL;
}

static size_t count_flags(const cli_flag *flags)
{
    size_t count = 0;
    while (flags && flags[count].name)
        count++;
    return count;
}

bool cli_study_bind(cli_call *call, const cli_syntax *syntax)
{
    size_t rows = 0, used = 0;
    while (vf_option_at(syntax->study, rows))
        rows++;
    const size_t own = count_flags(syntax->flags);
    call->flags = calloc(rows + own + 1, sizeof *call->flags);
    call->study_flags = calloc(rows + 1, sizeof *call->study_flags);
    if (!call->flags || !call->study_flags)
        return cli_complain("not enough memory to start");
    size_t own_at = SIZE_MAX;
    for (size_t i = 0; i < rows; i++) {
        cli_study_flag *bound = &call->study_flags[i];
        const vf_option *row = bound->row = vf_option_at(syntax->study, i);
        const void *part =
            row->kind == VF_OPTION_STRUCT ? find_struct(syntax, row->value_name, 0) : NULL;
        bound->owner = find_struct(syntax, row->owner, row->offset + row->size);
        if (!bound->owner || !(part || parser_of(row->kind)))
            return cli_complain("the library is of another version than this program, which lacks "
                                "its option '%s'; install them together",
                                row->keyword);
        if (part)
            memcpy(bound->owner + row->offset, (const void *)&part, sizeof part);
        if (!row->flag)
            continue;
        if (syntax->flags_before && strcmp(row->flag, syntax->flags_before) == 0) {
            own_at = used;
            used += own;
        }
        call->flags[used++] =
            (cli_flag){row->flag, row->value_name, row->help, parser_of(row->kind),
                       row->count_offset ? (void *)&bound->list : bound->owner + row->offset};
    }
    if (own)
        memcpy(&call->flags[own_at < used ? own_at : used], syntax->flags, own * sizeof(cli_flag));
    return true;
}

static void store_list(const cli_study_flag *bound, const void *items, size_t count)
{
    memcpy(bound->owner + bound->row->offset, (const void *)&items, sizeof items);
    memcpy(bound->owner + bound->row->count_offset, &count, sizeof count);
}

void cli_study_store_lists(const cli_call *call)
{
    for (const cli_study_flag *bound = call->study_flags; bound->row; bound++)
        if (bound->row->kind == VF_OPTION_VALUE_LIST)
            store_list(bound, bound->list.ranges.ranges, bound->list.ranges.count);
        else if (bound->row->kind == VF_OPTION_COUNT_LIST)
            store_list(bound, bound->list.counts.values, bound->list.counts.count);
        else if (bound->row->kind == VF_OPTION_NUMBER_LIST ||
                 bound->row->kind == VF_OPTION_PRESSURE_LIST ||
                 bound->row->kind == VF_OPTION_VISCOSITY_LIST)
            store_list(bound, bound->list.numbers.values, bound->list.numbers.count);
        else if (bound->row->count_offset)
            store_list(bound, (const void *)bound->list.texts.texts, bound->list.texts.count);
}

const char *cli_study_first_flag(const cli_call *call, const char *study)
{
    const vf_option *row = NULL;
    for (int at = 0; at < call->argc && strcmp(call->argv[at], "--") != 0; at++)
        for (size_t i = 0; (row = vf_option_at(study, i)); i++)
            if (row->flag && strcmp(row->flag, "--out") != 0 &&
                strcspn(call->argv[at], "=") == strlen(row->flag) &&
                strncmp(call->argv[at], row->flag, strlen(row->flag)) == 0)
                return row->flag;
    return NULL;
}

vf_status cli_open_image(const cli_call *call, const vf_open_options *file, vf_image **image)
{
    return vf_context_agree(call->context,
                            vf_image_open(call->context, call->operands[0], file, image));
}

void cli_study_release(cli_call *call)
{
    free(call->flags);
    free(call->study_flags);
}
