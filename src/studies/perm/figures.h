/* The figures of one axis's flow are its pictures and, in flow_AXIS.json, the numbers behind its
 * plots. A report is made from those files, so it can show an axis that an earlier job solved. */
#ifndef VF_STUDIES_PERM_FIGURES_H
#define VF_STUDIES_PERM_FIGURES_H

#include "models/flow/steady/steady.h"
#include "output/field_pictures.h"

typedef struct {
    /* These identify the flow, so that figures left by another are not mistaken for its own. */
    double k_voxel2, voxel_size, viscosity, gradient;

    bool has_field_files;
    int64_t size[3];
    vf_extent view;      /* The 3D picture shows these cells. It is empty if there is none. */
    vf_speeds speeds;    /* These are of the pores that carry flow. */
    double pressure_top; /* The colour scale runs from 0 to this. */
    struct {
        int64_t step;
        double k_voxel2;
    } samples[VF_HISTORY];
    int sample_count;
} vf_figures;

/* The pictures need these besides. */
typedef struct {
    double cell; /* It is in the unit of the voxel size. */
    bool is_scaled;
} vf_figure_scale;

/* Measures the speeds, and writes the pictures and the JSON. The members that do not describe
 * speeds or colours must already be set. Every rank must call this. */
vf_status vf_figures_write(vf_context *context, const char *folder, int axis, const vf_field *field,
                           vf_figure_scale scale, vf_figures *figures);
/* Returns false if the folder has no complete figures of this axis. */
bool vf_figures_read(const char *folder, int axis, vf_figures *figures);

vf_path vf_figures_data_path(const char *folder, int axis);

#endif
