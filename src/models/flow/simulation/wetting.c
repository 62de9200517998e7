/* Looks at points all over a body's surface, to tell how well the links stand for it. */
#include "base/random.h"
#include "mesh/vector.h"
#include "models/flow/simulation/simulation.h"

/* Most points of a body that reaches far beyond the domain are lost, so there are many. */
enum { POINTS = 100000, FEWEST_WETTED = 50 };
enum { WETTED, UNMET, LOOSE, SPEED, THROUGH, SUMS };
enum { CORNERS = 8 };
/* Points move back by this much of a cell, so a surface through the cells' centres counts as lying
 * just before them. */
#define NUDGE 1e-5

/* Finds the eight cells around a point. Returns false unless they are this rank's. */
static bool find_corners(const vf_simulation *sim, const double point[3], int64_t at[CORNERS][3])
{
    const vf_part *fluid = &sim->fluid;
    for (int axis = 0; axis < 3; axis++) {
        const bool is_thin = fluid->whole[axis] == 1;
        const double place = vf_grid_coordinate(&sim->bodies.grid, axis, point[axis]) - NUDGE +
                             0.5 * is_thin - (double)fluid->own.begin[axis];
        if (!(place >= 0 && place < (double)(fluid->own.size[axis] - !is_thin)))
            return false;
        for (int corner = 0; corner < CORNERS; corner++)
            at[corner][axis] = (int64_t)place + (!is_thin && corner >> axis & 1);
    }
    return true;
}

/* Tells whether uncut links along the axes lead from the first corner to all the others. A sheet
 * separates the corners, and a wire does not. */
static bool are_joined(const vf_simulation *sim, int64_t at[CORNERS][3])
{
    unsigned reached = 1;
    for (int round = 1; round < CORNERS; round++)
        for (int corner = 0; corner < CORNERS; corner++)
            for (int axis = 0; axis < 3 && reached >> corner & 1; axis++)
                if (!vf_barriers_block(&sim->barriers, at[corner],
                                       1 + 2 * axis + (corner >> axis & 1)))
                    reached |= 1U << (corner ^ 1 << axis);
    return reached == (1U << CORNERS) - 1;
}

static void add_point(const vf_simulation *sim, const vf_body *body, vf_vector point,
                      vf_vector normal, double sums[SUMS])
{
    int64_t at[CORNERS][3];
    int fluid = 0, touched = 0;
    if (!find_corners(sim, point.along, at))
        return;
    for (int corner = 0; corner < CORNERS; corner++) {
        fluid += vf_mask_get(&sim->fluid.mask, at[corner]);
        touched += vf_barriers_touch(&sim->barriers, at[corner]);
    }
    if (fluid == 0)
        return;
    vf_vector velocity;
    sums[WETTED]++;
    sums[UNMET] += body->surface && touched == 0;
    sums[LOOSE] += body->surface && fluid == CORNERS && are_joined(sim, at);
    const vf_motion motion = vf_motion_of_body(sim, body);
    sums[SPEED] +=
        vf_motion_at(sim, &motion, point.along,
                     vf_time_sample((int)sums[WETTED], sim->speeds.horizon), 1, velocity.along);
    sums[THROUGH] += fabs(vf_vector_dot(velocity, normal)) / vf_vector_length(normal);
}

/* A sphere has the area of the cylinder around it, band for band. */
static void sample_round(const vf_simulation *sim, const vf_body *body, double sums[SUMS])
{
    const vf_case_body *given = body->given;
    const vf_grid *grid = &sim->bodies.grid;
    const bool is_sphere = given->kind == VF_BODY_SPHERE;
    const int axis = is_sphere ? 2 : given->axis;
    uint64_t random = 1;
    for (int i = 0; i < POINTS; i++) {
        const double height = (i + 0.5) / POINTS, angle = 2 * M_PI * vf_random_unit(&random);
        vf_vector normal, point;
        normal.along[axis] = is_sphere ? 2 * height - 1 : 0;
        const double ring = sqrt(1 - normal.along[axis] * normal.along[axis]);
        normal.along[(axis + 1) % 3] = ring * cos(angle);
        normal.along[(axis + 2) % 3] = ring * sin(angle);
        for (int k = 0; k < 3; k++)
            point.along[k] = given->centre[k] + given->diameter / 2 * normal.along[k];
        if (!is_sphere)
            point.along[axis] = grid->origin[axis] + height * vf_grid_length(grid, axis);
        add_point(sim, body, point, normal, sums);
    }
}

static vf_vector random_point(const vf_mesh *mesh, uint64_t triangle, uint64_t *random)
{
    const uint32_t *corners = mesh->triangles[triangle];
    const double far = sqrt(vf_random_unit(random)), aside = vf_random_unit(random);
    vf_vector point;
    for (int k = 0; k < 3; k++)
        point.along[k] = (1 - far) * mesh->points[corners[0]][k] +
                         far * (1 - aside) * mesh->points[corners[1]][k] +
                         far * aside * mesh->points[corners[2]][k];
    return point;
}

static void sample_mesh(const vf_simulation *sim, const vf_body *body, double sums[SUMS])
{
    const vf_mesh *mesh = &body->mesh;
    double area = 0, due = 0.5;
    for (uint64_t triangle = 0; triangle < mesh->triangle_count; triangle++)
        area += vf_vector_length(vf_triangle_area(mesh, triangle));
    uint64_t random = 1;
    for (uint64_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        const vf_vector normal = vf_triangle_area(mesh, triangle);
        due += POINTS * vf_vector_length(normal) / area;
        while (due >= 1) {
            const vf_vector point = random_point(mesh, triangle, &random);
            add_point(sim, body, vf_vector_place(&body->placement, point.along),
                      vf_vector_turn(&body->placement, normal.along), sums);
            due--;
        }
    }
}

vf_status vf_simulation_examine_surface(const vf_simulation *sim, const vf_body *body,
                                        vf_wetting *wetting)
{
    double sums[SUMS] = {0};
    if (!body->image)
        (body->surface ? sample_mesh : sample_round)(sim, body, sums);
    VF_TRY(vf_comm_sum(sim->context, sums, SUMS));
    const double wetted = sums[WETTED] < FEWEST_WETTED ? NAN : sums[WETTED];
    *wetting = (vf_wetting){sums[UNMET] / wetted, sums[LOOSE] / wetted,
                            isnan(wetted) ? NAN : sums[THROUGH] / sums[SPEED]};
    return VF_OK;
}
