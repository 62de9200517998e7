/* Finds how fast a case's formulas change in time, and when they stop. */
#include "models/flow/simulation/scales.h"

#include <math.h>

/* A formula may be 0 or have no value at some points, so each is followed at a few. */
enum { PLACES = 3 };

void vf_speeds_survey_time(const vf_bodies *bodies, vf_speeds *speeds)
{
    static const double strides[3] = {0.8191725134, 0.6710436067, 0.5497004779};
    const vf_case *problem = bodies->problem;
    const vf_grid *grid = &bodies->grid;
    for (int place = 1; place <= PLACES; place++) {
        double point[3];
        for (int axis = 0; axis < 3; axis++)
            point[axis] =
                grid->origin[axis] + fmod(place * strides[axis], 1) * vf_grid_length(grid, axis);
        for (size_t i = 0; i < problem->timed_count; i++) {
            const vf_formula *formula = problem->timed[i];
            speeds->pace = fmax(speeds->pace, vf_formula_pace(formula, point, speeds->horizon));
            speeds->last_change = fmax(speeds->last_change,
                                       vf_formula_last_change(formula, point, problem->time.end));
        }
    }
}
