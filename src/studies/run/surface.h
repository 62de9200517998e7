/* The bodies' surface as the lattice has it: a facet across each link along an axis that meets a
 * body. Images are left out. */
#ifndef VF_STUDIES_RUN_SURFACE_H
#define VF_STUDIES_RUN_SURFACE_H

#include "models/flow/simulation/simulation.h"
#include "output/surface_file.h"

/* Every rank calls this, and gets the whole surface, in metres. The pressures are NaN unless
 * `is_solved`. A surface of too many facets is left empty. The caller frees it, after a failure
 * too. */
vf_status vf_run_surface_find(vf_simulation *sim, bool is_solved, vf_facets *facets);
void vf_run_surface_free(vf_facets *facets);

/* Draws the surface from two opposite sides. */
vf_status vf_run_surface_draw(const vf_simulation *sim, const vf_facets *facets, const char *path);

#endif
