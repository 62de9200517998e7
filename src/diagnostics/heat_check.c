/* Checks heat and a rotating frame on a device against the reference back end. */
#include "diagnostics/heat_check.h"

#include "case/read.h"
#include "models/flow/simulation/advance.h"

enum { STEPS = 24, OWNERS = VF_FACES + 2, VALUES = OWNERS + 6 };

static const char description[] =
    "domain: {size: [40, 11, 9], cell: 1}\n"
    "fluid: {viscosity: 0.05}\n"
    "heat: {conductivity: 0.04, capacity: 1, expansion: 0.01, gravity: [0, 0, -0.1]}\n"
    "frame: {spin: 0.001, centre: [20, 5, 0], turning: [x, y, z, sphere, box]}\n"
    "faces: {x-: {type: inlet, flow_rate: 2 + sin(t), temperature: 1 + y/11}, x+: outlet, y+: "
    "slip,\n"
    "        z-: {heat_flux: 0.05}}\n"
    "bodies: [{sphere: {centre: [5.3, 4.1, 3.6], radius: 2.5}, conductivity: 2, power: 1},\n"
    "         {box: {from: [9, 6, 2], to: [12, 9, 7]}, temperature: -1}]\n"
    "ports: {middle: {plane: x, at: 7.2}}\n"
    "time: {end: 100}\n";

typedef struct {
    vf_simulation sim;
    vf_ports ports;
    vf_heat heat;
} heated_case;

static vf_status solve(vf_device *device, vf_precision precision, const vf_case *problem,
                       heated_case *c, double values[VALUES])
{
    vf_simulation *sim = &c->sim;
    vf_tally tally;
    VF_TRY(vf_simulation_plan(device->context, problem, sim));
    VF_TRY(vf_simulation_voxelise(sim));
    VF_TRY(vf_simulation_shape_inlets(sim));
    VF_TRY(vf_simulation_survey(sim, problem->time.end));
    VF_TRY(vf_ports_create(sim, &c->ports));
    VF_TRY(vf_scales_choose(&sim->bodies, &sim->speeds, 0, NULL, &sim->scales));
    VF_TRY(vf_simulation_start(sim, device, precision));
    VF_TRY(vf_ports_start(&c->ports));
    VF_TRY(vf_heat_start(sim, c->ports.count, &c->heat));
    VF_TRY(vf_simulation_advance(sim, &c->heat, STEPS));
    VF_TRY(vf_ports_read(&c->ports));
    VF_TRY(vf_heat_read(&c->heat, &c->ports));
    VF_TRY(vf_solver_tally(&sim->solver, &tally));
    const vf_port *middle = &c->ports.list[c->ports.count - 1];
    const double others[] = {tally.sum,    c->heat.stored,    c->heat.least,
                             c->heat.most, middle->flow_rate, middle->temperature};
    for (int i = 0; i < VALUES; i++)
        values[i] = i < OWNERS ? c->heat.readings[i].heat_flow : others[i - OWNERS];
    return VF_OK;
}

static vf_status run_on(vf_device *device, vf_precision precision, const char *setting,
                        double values[VALUES])
{
    const vf_run_options options = {sizeof options, .case_text = description, .settings = &setting,
                                    .setting_count = 1};
    vf_case *problem = NULL;
    heated_case c = {0};
    VF_TRY(vf_case_read(device->context, &options, NULL, &problem));
    const vf_status status = solve(device, precision, problem, &c, values);
    vf_heat_free(&c.heat);
    vf_ports_free(&c.ports);
    vf_simulation_free(&c.sim);
    vf_case_free(problem);
    return status;
}

static vf_status compare(vf_device *device, vf_device *reference, vf_precision precision,
                         double *error)
{
    static const char *const settings[] = {"solver.collision=trt", "solver.collision=regularised"};
    for (size_t s = 0; s < VF_COUNT(settings); s++) {
        double own[VALUES], expected[VALUES];
        VF_TRY(run_on(device, precision, settings[s], own));
        VF_TRY(run_on(reference, precision, settings[s], expected));
        for (int i = 0; i < VALUES; i++)
            *error =
                vf_error_worse(*error, fabs(own[i] - expected[i]) / fmax(fabs(expected[i]), 1));
    }
    return VF_OK;
}

vf_status vf_check_heat(vf_device *device, vf_precision precision, double *error)
{
    return vf_compare_with_reference(compare, device, precision, error);
}
