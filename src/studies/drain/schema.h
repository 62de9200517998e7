/* The tables of a drainage study's options and results. */
#ifndef VF_STUDIES_DRAIN_SCHEMA_H
#define VF_STUDIES_DRAIN_SCHEMA_H

#include "studies/common/sample.h"

/* These rows suit any struct of options that has the same members. */
// clang-format off
#define VF_OPTION_DISPLACEMENT_ROWS(type)                                                          \
    {"--axis", "axis", "x|y|z", "direction of the invasion (default x, or a cylinder's)",          \
     VF_OPTION_FIELD(VF_OPTION_AXES, type, axis)},                                                 \
    {"--tension", "tension", "TENSION", "between the two fluids (default 30mN/m)",                 \
     VF_OPTION_FIELD(VF_OPTION_TENSION, type, tension), .default_value = 0.03},                    \
    {"--angle", "angle", "DEGREES", "contact angle, through the wetting fluid (default 0)",        \
     VF_OPTION_FIELD(VF_OPTION_NUMBER, type, angle)},                                              \
    {"--trapping", "trapping", "on|off", "whether a fluid that is cut off stays (default on)",     \
     VF_OPTION_FIELD(VF_OPTION_CHOICE, type, trapping), .marks = VF_OPTION_REPORTED}
// clang-format on

/* The first has every option, and the second only the fields of vf_drain_options. */
extern vf_option_table vf_drain_option_table, vf_drain_option_fields;
extern const vf_result_row vf_drain_result_rows[];

/* Copies the options, fills in their defaults, and refuses those that would suit no image. */
vf_status vf_drain_options_take(vf_context *context, const vf_drain_options *given,
                                vf_drain_options *options);

#endif
