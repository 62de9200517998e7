/* A value that may vary in space, such as "0.5 * sin(2*pi*x) * cos(y)". */
#ifndef VF_CASE_FORMULA_H
#define VF_CASE_FORMULA_H

#include "base/context.h"

typedef struct vf_formula_step vf_formula_step;

/* A zeroed one is the constant 0. */
typedef struct {
    const vf_formula_step *steps; /* NULL for a constant */
    int step_count;
    double constant;
} vf_formula;

/* The steps live as long as the arena `root`. A formula without x, y or z becomes a constant. */
vf_status vf_formula_parse(vf_context *context, void *root, const char *text, vf_formula *formula);
/* The same, but words may follow the formula, such as its unit. `rest` receives them. */
enum { VF_FORMULA_SIZE = 1024 };
vf_status vf_formula_take(vf_context *context, void *root, const char *text, vf_formula *formula,
                          char rest[VF_FORMULA_SIZE]);
/* At a point in metres. Threads may share a formula. */
double vf_formula_at(const vf_formula *formula, const double point[3]);

#endif
