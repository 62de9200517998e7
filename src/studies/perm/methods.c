/* Writes a paragraph on how a permeability was found. */
#include "studies/perm/report.h"

#include "output/html.h"

#include <math.h>
#include <string.h>

static void write_segmentation(FILE *page, const vf_perm_result *result)
{
    vf_html_text(page, result->sample->description);
    fprintf(page, " Voxels with %s values of ", result->sample->noise > 0 ? "smoothed" : "stored");
    for (size_t i = 0; i < result->pore_count; i++) {
        fprintf(page, "%s%.9g",
                i == 0                       ? ""
                : i + 1 < result->pore_count ? ", "
                                             : " or ",
                result->pore[i].low);
        if (result->pore[i].high != result->pore[i].low)
            fprintf(page, " to %.9g", result->pore[i].high);
    }
    fputs(" were taken as pore, connected through faces and edges", page);
    if (result->refine > 1)
        fprintf(page, ", and each was split %lld times along every axis",
                (long long)result->refine);
    fputs(". ", page);
}

void vf_perm_methods_write(FILE *page, const vf_perm_result *result)
{
    static const char *const sides[] = {[VF_SIDES_WALL] = "no-slip walls",
                                        [VF_SIDES_SLIP] = "free-slip walls",
                                        [VF_SIDES_PERIODIC] = "periodic"};
    bool converged = true;
    for (int axis = 0; axis < 3; axis++)
        converged &= !result->axis[axis] || result->axis[axis]->converged;
    fprintf(page,
            "<h2>Methods</h2>\n<p>Steady Stokes flow through the pores was computed with voxflow "
            "%s, by the lattice Boltzmann method on the D3Q19 lattice with two relaxation times (Λ "
            "= 3/16) and half-way bounce-back, in %s precision. ",
            vf_version(), result->precision == VF_PRECISION_F64 ? "double" : "single");
    write_segmentation(page, result);
    fprintf(page,
            "A uniform body force g drove the flow. Along it the sample was %s; the other faces "
            "were %s%s. The permeability is k = ν⟨u⟩/g, where ν is the kinematic viscosity and ⟨u⟩ "
            "the mean velocity over the whole sample, solid included. The hydraulic tortuosity is "
            "the sum of the speed over that of the velocity along the force. ",
            result->ends == VF_ENDS_MIRROR ? "joined to its mirror image and made periodic"
                                           : "taken as periodic",
            sides[result->sides],
            result->size[0] == 1 || result->size[1] == 1 || result->size[2] == 1
                ? isfinite(result->depth)
                      ? ", and the flow was two-dimensional"
                      : ", and the flow was two-dimensional, as in an infinitely deep sample"
                : "");
    if (result->micro_count > 0)
        fputs("In a micro-porous voxel of permeability K, the fluid felt Brinkman's drag νu/K. ",
              page);
    if (isfinite(result->depth))
        fprintf(page, "Its depth h of %.4g µm entered as the drag 12νu/h². ", 1e6 * result->depth);
    fprintf(page, "Iteration %s the estimated solver error of k was below %g%%. ",
            converged ? "went on until" : "<b>was stopped before</b>", 100 * result->tolerance);
    fputs("That tolerance covers neither the segmentation nor the grid error, which depends on how "
          "many voxels span the throats and the solid.",
          page);
    if (result->options->uncertainty)
        fputs(
            " The range of k joins in quadrature the solver's error, a grid error that is "
            "calibrated on scans of smooth shapes, and the change of k when the walls are moved "
            "either way. A factor for the sides, from the sample cut into columns, multiplies it.",
            page);
    if (result->has_tensor && strcmp(result->tensor_method, "periodic") != 0)
        fputs(" The tensor is the symmetric part of the one that relates the mean velocity to the "
              "mean pressure gradient, over the sample's interior, in the flows along each axis.",
              page);
    if (result->extrapolate)
        fputs(" A second run with cells of half the size gave, by first-order extrapolation, the "
              "limit for vanishing cells.",
              page);
    if (result->extrapolate || result->refine > 1)
        fputs(" Smaller cells approach the flow through an object made of box-shaped voxels, whose "
              "k is lower than that of the smooth surface that they depict.",
              page);
    fputs("</p>\n", page);
}
