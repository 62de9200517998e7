/* Chooses a flood's lattice values from its physical ones. The flow is creeping, so the capillary
 * number and the viscosity ratio are all that must be kept. */
#include "base/units.h"
#include "studies/flood/study.h"

/* Interfaces move at a speed of the tension over the viscosity, so that is made as high as is
 * stable in a rock. A capillary curve does not depend on the viscosities. */
#define MOST_TENSION 0.06
#define LEAST_VISCOSITY 0.03
/* The lattice's fluid is compressible: this pressure changes its density by a tenth. */
#define MOST_PRESSURE (0.1 / 3)
#define MOST_PORE_SPEED 0.005
#define LEAST_PORE_SPEED 2.5e-4
/* An interface is about four cells thick. */
#define LEAST_THROAT 4.0
#define LEAST_MENISCUS 2.0
#define LEAST_CAPILLARY_NUMBER 1e-4

static double cell_of(const vf_flood_study *study)
{
    return vf_pore_space_voxel(&study->space) / study->space.sample.options.resample;
}

/* A meniscus is curved along two axes, or in a flat sample along one. */
static double curved_axes(const vf_flood_study *study)
{
    const int64_t *size = study->rig.size;
    return (size[0] > 1) + (size[1] > 1) + (size[2] > 1) - 1;
}

static int64_t whole_readings(double steps, double least, double most)
{
    return VF_FLOOD_READING_STEPS *
           (int64_t)ceil(fmin(fmax(steps, least), most) / VF_FLOOD_READING_STEPS);
}

/* Over 90° the non-wetting fluid soaks in by itself, and negative pressures then drive it out. */
static void choose_pressures(vf_flood_study *study)
{
    static const double rising[] = {0.4, 0.6, 0.75, 0.9, 1.05, 1.25, 1.5, 2},
                        falling[] = {0.1, -0.4, -0.6, -0.75, -0.9, -1.1, -1.5, -2};
    vf_flood_options *options = &study->options;
    const double *factors = options->angle > 90 ? falling : rising;
    const double cosine = fabs(cos(options->angle * M_PI / 180));
    const double entry = curved_axes(study) * options->tension * fmax(cosine, 0.25) /
                         (study->scales.throat * cell_of(study));
    for (size_t i = 0; i < VF_COUNT(rising); i++)
        study->default_pressures[i] =
            copysign(vf_decimal_round(fabs(factors[i]) * entry, 3), factors[i]);
    options->pressures = study->default_pressures;
    options->pressure_count = VF_COUNT(rising);
}

/* A window is a twentieth of the time in which the entry pressure would drive a pore volume
 * through the sample. */
static void scale_capillary(vf_flood_study *study, double length)
{
    vf_flood_options *options = &study->options;
    vf_flood_scales *scales = &study->scales;
    double curvature = 0, lowest = 0;
    if (options->pressure_count == 0)
        choose_pressures(study);
    for (size_t i = 0; i < options->pressure_count; i++) {
        curvature =
            fmax(curvature, fabs(options->pressures[i]) * cell_of(study) / options->tension);
        lowest = fmin(lowest, options->pressures[i]);
    }
    const double tension = fmin(MOST_TENSION, MOST_PRESSURE / curvature);
    study->settings =
        (vf_fluid_settings){tension, {LEAST_VISCOSITY, LEAST_VISCOSITY}, .feed = VF_FEED_PLATES};
    const double emptying = LEAST_VISCOSITY * length * length * study->space.masks.porosity /
                            (scales->k_guess * 2 * tension / scales->throat);
    scales->window_steps = whole_readings(emptying / 20, 500, 1e9);
    scales->expected_steps = 20.0 * (double)options->pressure_count * (double)scales->window_steps;
    if (lowest < 0)
        vf_warnings_add(
            &study->space.warnings,
            "at a negative pressure, wetting fluid that breaks through floods the inlet's "
            "reservoir, and cuts the other off until the pressure is positive again");
    if (curvature * LEAST_MENISCUS > curved_axes(study))
        vf_warnings_add(
            &study->space.warnings,
            "above %.3g kPa the menisci are under %g cells in radius, so the saturation "
            "depends on the grid; a finer --resample resolves them",
            1e-3 * curved_axes(study) * options->tension / (LEAST_MENISCUS * cell_of(study)),
            LEAST_MENISCUS);
}

/* The tension is lowered where the flow would otherwise be too fast, or its pressure too high. */
static void scale_flow(vf_flood_study *study, double length)
{
    const vf_flood_options *options = &study->options;
    const vf_sample_masks *masks = &study->space.masks;
    vf_flood_scales *scales = &study->scales;
    vf_fluid_settings *settings = &study->settings;
    const double *given = options->viscosities, ca = options->capillary_number;
    const bool is_steady = options->protocol == VF_PROTOCOL_STEADY;
    for (int i = 0; i < 2; i++)
        settings->viscosities[i] = LEAST_VISCOSITY * given[i] / fmin(given[0], given[1]);
    const double viscosity = settings->viscosities[is_steady ? 0 : options->inject];
    const double thickest = fmax(settings->viscosities[0], settings->viscosities[1]);
    const double fastest = fmin(MOST_PORE_SPEED * masks->porosity,
                                MOST_PRESSURE * scales->k_guess / (thickest * length));
    settings->tension = fmin(MOST_TENSION, fastest * viscosity / ca);
    scales->speed = ca * settings->tension / viscosity;
    const double pore_speed = scales->speed / masks->porosity;
    if (is_steady) {
        scales->window_steps = whole_readings(scales->throat / pore_speed, 1000, 5000);
        scales->expected_steps =
            20.0 * (double)options->saturation_count * (double)scales->window_steps;
    } else {
        settings->feed =
            options->inject == VF_INJECT_WETTING ? VF_FEED_WETTING : VF_FEED_NON_WETTING;
        const double steps = options->pore_volumes * length / pore_speed / VF_FLOOD_DISPLACE_POINTS;
        scales->window_steps = whole_readings(steps, 1, VF_FLOOD_MOST_STEPS);
        /* Time is slowed a little, so that the last point has exactly the pore volumes. */
        settings->tension *= steps / (double)scales->window_steps;
        scales->speed *= steps / (double)scales->window_steps;
        settings->inflow = scales->speed * masks->cells / length;
        scales->expected_steps = VF_FLOOD_DISPLACE_POINTS * (double)scales->window_steps;
    }
    /* The spurious currents are fastest in the thinner fluid. */
    const double least_ca = LEAST_CAPILLARY_NUMBER * viscosity / LEAST_VISCOSITY;
    if (ca < least_ca * (1 - 1e-9))
        vf_warnings_add(
            &study->space.warnings,
            "at a capillary number of %g, the spurious currents at the contact lines rival "
            "the flow, and may move or hold a fluid; with these viscosities results are sounder "
            "from %.2g",
            ca, least_ca);
    else if (pore_speed < LEAST_PORE_SPEED)
        vf_warnings_add(&study->space.warnings,
                        "the lattice's flow must be so slow that the fluids also creep along the "
                        "walls by diffusion; a shorter sample, a finer --resample or --viscosities "
                        "that are more alike would help");
}

/* The guess at k is Katz and Thompson's law, with a factor that suits Berea sandstone. */
void vf_flood_choose_scales(vf_flood_study *study)
{
    vf_flood_scales *scales = &study->scales;
    const double length = (double)study->rig.size[study->rig.axis];
    const double resample = study->space.sample.options.resample;
    scales->k_guess = pow(scales->throat * study->space.masks.porosity, 2) / 5;
    if (study->options.protocol == VF_PROTOCOL_CAPILLARY)
        scale_capillary(study, length);
    else
        scale_flow(study, length);
    scales->pascals = study->options.tension / (study->settings.tension * cell_of(study));
    if (scales->throat < LEAST_THROAT)
        vf_warnings_add(&study->space.warnings,
                        "the throats are about %.2g cells wide and an interface is four thick, so "
                        "the fluids leak into each other there; --resample %g would do",
                        2 * scales->throat, ceil(LEAST_THROAT * resample / scales->throat));
}
