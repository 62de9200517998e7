/* A formula is a value that may vary in space and time, such as "0.5 * sin(2*pi*t) * cos(y)". */
#ifndef VF_CASE_FORMULA_H
#define VF_CASE_FORMULA_H

#include "base/context.h"

typedef struct vf_formula_step vf_formula_step;

enum { VF_IN_SPACE = 1, VF_IN_TIME = 2 };

/* A zeroed formula is the constant 0. */
typedef struct {
    const vf_formula_step *steps; /* A constant has no steps, and this is NULL. */
    int step_count;
    double constant;
    unsigned varies; /* This has the bits VF_IN_SPACE and VF_IN_TIME. */
} vf_formula;

/* The steps live as long as the arena `root`. A formula without x, y, z or t becomes a constant. */
vf_status vf_formula_parse(vf_context *context, void *root, const char *text, vf_formula *formula);
/* vf_formula_take() also parses a formula, but words such as its unit may follow it. `rest`
 * receives them. */
enum { VF_FORMULA_SIZE = 1024 };
vf_status vf_formula_take(vf_context *context, void *root, const char *text, vf_formula *formula,
                          char rest[VF_FORMULA_SIZE]);
/* Evaluates a formula at a point in metres and a time in seconds. Threads may share a formula. */
double vf_formula_when(const vf_formula *formula, const double point[3], double time);

/* Does so at time 0. */
static inline double vf_formula_at(const vf_formula *formula, const double point[3])
{
    return vf_formula_when(formula, point, 0);
}

/* Returns time `number` of an endless sequence that starts at 0 and spreads evenly up to `end`, in
 * step with no period. */
double vf_time_sample(int number, double end);
/* Widens a range to the finite values that a formula takes at a point, up to the time `end`. */
void vf_formula_span(const vf_formula *formula, const double point[3], double end, double range[2]);

/* Returns the angular frequency at which a formula usually changes up to the time `end`: that of a
 * sine, less for a ripple on a mean, and 0 for a brief ramp. */
double vf_formula_frequency(const vf_formula *formula, const double point[3], double end);
/* Returns the rate at which it changes in the fastest twentieth of that time, over its standard
 * deviation. That is √2 times the angular frequency of a sine, on any mean. */
double vf_formula_pace(const vf_formula *formula, const double point[3], double end);
/* Returns the time after which it stays within a thousandth of its range from its value at `end`.
 */
double vf_formula_last_change(const vf_formula *formula, const double point[3], double end);

/* Adds the formula's operations to a CRC-32. Spaces and redundant parentheses make no
 * difference. */
uint32_t vf_formula_checksum(const vf_formula *formula, uint32_t checksum);

static inline unsigned vf_vector_varies(const vf_formula vector[3])
{
    return vector[0].varies | vector[1].varies | vector[2].varies;
}

static inline bool vf_vector_is_zero(const vf_formula vector[3])
{
    return !vf_vector_varies(vector) && !vector[0].constant && !vector[1].constant &&
           !vector[2].constant;
}

#endif
