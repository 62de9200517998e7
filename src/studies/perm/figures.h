/* The figures of one axis's flow are its pictures and, in flow_AXIS.json, the numbers behind its
 * plots. A report is made from those files, so it can show an axis that an earlier job solved. */
#ifndef VF_STUDIES_PERM_FIGURES_H
#define VF_STUDIES_PERM_FIGURES_H

#include "base/file.h"
#include "models/flow/sample_field.h"
#include "models/flow/steady/steady.h"

#define VF_SPEED_BINS 48
#define VF_SPEED_BINS_PER_DECADE 8
#define VF_SLOWEST_BIN 1e-4 /* This is a fraction of the mean speed. */

typedef struct {
    /* These identify the flow, so that figures left by another are not mistaken for its own. */
    double k_voxel2, voxel_size, viscosity, gradient;

    bool has_field_files;
    int64_t size[3];
    vf_extent view;    /* The 3D picture shows these cells. It is empty if there is none. */
    double mean_speed; /* The mean is over the pores that carry flow. */
    double speed_top, pressure_top;     /* The pictures' colour scales run from 0 to these. */
    double speed_shares[VF_SPEED_BINS]; /* This histogram's first and last bins are open-ended. */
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
/* `quantity` is "speed" or "pressure", or else "paths" with the plane "3d". */
vf_path vf_figures_picture_path(const char *folder, int axis, const char *quantity,
                                const char *plane);

#endif
