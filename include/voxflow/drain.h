/* Capillary pressure and relative permeability come from the spheres that fit the pores. */
#ifndef VOXFLOW_DRAIN_H
#define VOXFLOW_DRAIN_H

#include "perm.h"

#ifdef __cplusplus
extern "C" {
#endif

/* With trapping, a fluid that has lost its path to its reservoir stays where it is. */
typedef enum { VF_TRAPPING_ON, VF_TRAPPING_OFF } vf_trapping;

/* These are the options of vf_drain(). */
typedef struct {
    size_t struct_size;
    const vf_sample_options *sample;
    /* This is one VF_AXIS_ bit. The default is a cylinder's own axis, and otherwise x. */
    unsigned axis;
    double tension; /* It is in N/m. The default is 0.03. */
    double angle;   /* The contact angle is in degrees, through the wetting fluid, and under 90. */
    vf_trapping trapping;
    bool relperm; /* This solves up to ten states for their flow and their resistivity. */
    /* It is made if need be, and receives the report, the tables, the pictures and the maps. */
    const char *out_folder;
    bool keep_fields;      /* This keeps the maps in the result, on one rank only. */
    bool omit_field_files; /* This leaves them out of the folder. */
    size_t : 0; /* Later fields start beyond the padding, which a caller may leave unset. */
} vf_drain_options;
#define VF_DRAIN_OPTIONS ((vf_drain_options){.struct_size = sizeof(vf_drain_options)})

/* Each of these bits is a reason to doubt some of a state's values. */
enum {
    VF_DOUBT_GRID = 1, /* The radius is under two voxels, which affects the saturation. */
    /* Unseen films would raise krw and lower the resistivity index, and with trapping raise krn. */
    VF_DOUBT_FILMS = 2,
    /* A fluid's throats are under three cells wide, which affects its kr. */
    VF_DOUBT_THIN_WETTING = 4,
    VF_DOUBT_THIN_NON_WETTING = 8,
    VF_DOUBT_SOLVER = 16, /* A solve did not converge. */
    VF_DOUBT_UNEVEN = 32  /* One end is much drier than the other, which lowers both kr. */
};

/* This is one state of a displacement. A quantity that was not computed is NaN. */
typedef struct {
    double radius2;        /* This is the menisci's squared radius, in the image's voxels. */
    double sw;             /* The wetting fluid has this share of all pores. */
    double pc;             /* It is in Pa, and needs a voxel size. */
    int64_t invaded_cells; /* The other fluid has so many cells of the sample's grid. */
    double krw, krn;
    double resistivity_index; /* It is NaN too if the wetting fluid has no path. */
    unsigned doubts;
} vf_drain_point;

/* This exponent was fitted to so many states, of which so many have a doubt about that value. It is
 * NaN with none. */
typedef struct {
    double value;
    int points, doubtful;
} vf_exponent;

/* This is the result of vf_drain(). A quantity that does not exist is NaN. */
typedef struct {
    const char *image;
    int64_t size[3]; /* This counts the image's voxels, after the crop and any trimming. */
    vf_crop crop;
    double voxel_size;
    const vf_sample_summary *sample;
    double porosity;
    const vf_drain_options *options; /* Their defaults are filled in. */
    /* Each list is in the order of its states. Mercury enters through every face, and its `sw` is
     * the share of the pores that is still empty. */
    const vf_drain_point *const *drainage, *const *imbibition, *const *mercury;
    size_t drainage_count, imbibition_count, mercury_count;
    /* The non-wetting fluid breaks through at this radius, in voxels, and this pressure. */
    double critical_radius, breakthrough_pc;
    /* These saturations are left at the end of drainage and of imbibition. */
    double residual_wetting, residual_non_wetting;
    /* With `relperm`, these describe the sample when it is full of one fluid. */
    double k_voxel2, k_mD, formation_factor;
    /* With S = (sw - residual_wetting) / (1 - residual_wetting), drainage is fitted by krw = S^n
     * and krn = `krn_end` (1 - S)^n, and the resistivity index by sw^-n. */
    vf_exponent corey_wetting, corey_non_wetting, archie;
    double krn_end;
    /* These are set with `keep_fields`, and are indexed as `[z][y][x]` within the sample's grid.
     * The non-wetting fluid holds a cell in the states whose `radius2`, as a float, is at most the
     * cell's value. The solid has NaN. */
    const float *drainage_map, *imbibition_map;
    const char *const *warnings;
    size_t warning_count;
    const char *backend, *device; /* They are NULL unless something was solved. */
    int ranks, threads;
    double morphology_seconds, solve_seconds, total_seconds;
} vf_drain_result;

/* Drains an image and lets it imbibe again. `*result` is set once the curves are known, even if a
 * later solve or the folder fails. */
VF_API vf_status vf_drain(vf_context *context, vf_image *image, const vf_drain_options *options,
                          vf_drain_result **result);

/* Frees a result. */
VF_API void vf_drain_result_free(vf_drain_result *result);

/* Returns the result's `imbibition_map` or else its `drainage_map`. It is for languages that do not
 * read the structs. */
VF_API const float *vf_drain_result_field(const vf_drain_result *result, bool imbibition);

/* Returns the text that `--json` prints, or NULL if memory runs out. Free it with
 * vf_json_free(). */
VF_API char *vf_drain_result_json(const vf_drain_result *result);

#ifdef __cplusplus
}
#endif

#endif
