/* Estimates, before a run, the temperatures that a case imposes and the speed that they cause. */
#include "models/flow/simulation/scales.h"

#include <math.h>
#include <string.h>

/* A formula is tried at so many points along each side of its owner's bounds. */
enum { POINTS = 5 };
/* A heated cavity reaches about half of this share of the speed of free fall. */
#define SHARE_OF_FREE_FALL 0.5

typedef struct {
    vf_speeds *speeds;
    double fluxes[2];
} survey;

static void add_owner(survey *s, const vf_case_heating *heating, const double low[3],
                      const double high[3])
{
    const int count = heating->value.varies & VF_IN_SPACE ? POINTS * POINTS * POINTS : 1;
    for (int i = 0; i < count && heating->kind; i++) {
        double point[3];
        for (int axis = 0, left = i; axis < 3; axis++, left /= POINTS)
            point[axis] = low[axis] + (high[axis] - low[axis]) * (left % POINTS) / (POINTS - 1);
        vf_formula_span(&heating->value, point, s->speeds->horizon,
                        heating->kind == VF_HEATING_FLUX ? s->fluxes : s->speeds->held);
    }
}

/* What enters is at the initial temperature, unless its face has another. Beside an inlet, the
 * pressure faces are outlets. */
static bool lets_in_initial(const vf_case *problem)
{
    bool has_kind[VF_BOUNDARY_PRESSURE + 1] = {0}, is_held[VF_BOUNDARY_PRESSURE + 1] = {0};
    for (int face = 0; face < VF_FACES; face++) {
        const vf_case_face *given = vf_case_face_at(problem, face);
        if (given->kind == VF_BOUNDARY_INLET && !given->heating.kind)
            return true;
        has_kind[given->kind] = true;
        is_held[given->kind] |= given->heating.kind != VF_HEATING_NONE;
    }
    return !has_kind[VF_BOUNDARY_INLET] && has_kind[VF_BOUNDARY_PRESSURE] &&
           !is_held[VF_BOUNDARY_PRESSURE];
}

/* A flux q gives the speed (g β q H / ρc)^⅓, unless conduction alone keeps it lower. */
void vf_speeds_survey_heat(const vf_bodies *bodies, vf_speeds *speeds)
{
    const vf_case *problem = bodies->problem;
    const vf_grid *grid = &bodies->grid;
    survey s = {.speeds = speeds};
    double low[3], high[3], lift = 0, height = 0;
    const double initial = problem->heat.initial;
    speeds->held[0] = INFINITY;
    speeds->held[1] = -INFINITY;
    for (int face = 0; face < VF_FACES; face++) {
        vf_body_bounds(grid, NULL, low, high);
        low[face / 2] = high[face / 2] = (face % 2 ? high : low)[face / 2];
        add_owner(&s, &vf_case_face_at(problem, face)->heating, low, high);
    }
    for (const vf_body *body = bodies->list; body < bodies->list + bodies->count; body++) {
        vf_body_bounds(grid, body, low, high);
        add_owner(&s, &body->given->heating, low, high);
        const double size =
            fmax(fmax(high[0] - low[0], high[1] - low[1]), grid->is_flat ? 0 : high[2] - low[2]);
        const double flux = body->given->power / pow(size, 2 - grid->is_flat);
        s.fluxes[0] = fmin(s.fluxes[0], flux);
        s.fluxes[1] = fmax(s.fluxes[1], flux);
    }
    speeds->temperatures[0] = fmin(speeds->held[0], initial);
    speeds->temperatures[1] = fmax(speeds->held[1], initial);
    if (isinf(speeds->held[0]) || lets_in_initial(problem))
        memcpy(speeds->held, speeds->temperatures, sizeof speeds->held);
    for (int axis = 0; axis < 3; axis++) {
        lift += fabs(problem->heat.gravity[axis] * problem->heat.expansion) *
                vf_grid_length(grid, axis);
        height = fmax(height, problem->heat.gravity[axis] ? vf_grid_length(grid, axis) : 0);
    }
    const double flux = fmax(-s.fluxes[0], s.fluxes[1]);
    speeds->may_pass[0] = s.fluxes[0] < 0;
    speeds->may_pass[1] = s.fluxes[1] > 0;
    if (lift > 0)
        speeds->buoyant = fmax(SHARE_OF_FREE_FALL *
                                   sqrt(lift * (speeds->temperatures[1] - speeds->temperatures[0])),
                               fmin(cbrt(lift * flux / problem->heat.capacity),
                                    sqrt(lift * flux * height / problem->heat.conductivity)));
}
