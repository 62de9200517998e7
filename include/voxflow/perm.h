/* The permeability of an image comes from the Stokes flow through its pores. */
#ifndef VOXFLOW_PERM_H
#define VOXFLOW_PERM_H

#include "sample.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Along the flow, the sample is either mirrored or repeated. */
typedef enum { VF_ENDS_MIRROR, VF_ENDS_PERIODIC } vf_ends;

/* The faces parallel to the flow are no-slip walls, free-slip walls or periodic. */
typedef enum { VF_SIDES_WALL, VF_SIDES_SLIP, VF_SIDES_PERIODIC } vf_sides;

/* The steady state is reached either with acceleration or by plain time steps. */
typedef enum { VF_SOLVER_ACCELERATED, VF_SOLVER_PLAIN } vf_solver_kind;

/* These bits choose the axes to solve. */
enum { VF_AXIS_X = 1, VF_AXIS_Y = 2, VF_AXIS_Z = 4 };

/* Returns the name of a kind of ends, as the command line spells it. */
VF_API const char *vf_ends_name(vf_ends ends);

/* Returns the name of a kind of sides, as the command line spells it. */
VF_API const char *vf_sides_name(vf_sides sides);

/* Returns a solver's name, as the command line spells it. */
VF_API const char *vf_solver_name(vf_solver_kind solver);

/* These are the options of vf_perm(), vf_perm_batch() and vf_perm_rev(). */
typedef struct {
    size_t struct_size;
    /* These stored values are pore. They are required, here or in `sample`. */
    const vf_value_range *pore;
    size_t pore_count;
    vf_crop crop;
    /* It is in metres, and by default the header's. With neither, results are in voxel² only. */
    double voxel_size;
    unsigned axes; /* These are VF_AXIS_ bits. The default is every axis longer than one voxel. */
    vf_ends ends;
    vf_sides sides;
    vf_precision precision;
    double tolerance;  /* The solver aims for this relative error in k. The default is 1e-3. */
    int64_t max_steps; /* This limits each axis's finest grid. The default is 1,000,000. */
    /* It changes the time taken, and not k. By default the solver chooses it as it goes. */
    double lattice_viscosity;
    /* Each voxel is split into this many cells along each axis. The default is 1. */
    int64_t refine;
    vf_solver_kind solver;
    /* This also solves at twice `refine`, for the limit of an object made of boxes. */
    bool extrapolate;
    bool settle_field; /* This goes on until the velocity field is within the tolerance too. */
    /* The checkpoint is written at intervals, after each axis, at the step limit and on
     * cancellation. */
    const char *checkpoint_path;
    double checkpoint_seconds; /* This is the interval. The default is 600. */
    /* This names a checkpoint of the same case, and may be `checkpoint_path`. */
    const char *resume_path;
    /* It is made if need be, and receives the report, the pictures and the fields. Either it or
     * `keep_fields` turns `settle_field` on. */
    const char *out_folder;
    bool keep_fields;         /* This keeps the fields in the result, on one rank only. */
    bool omit_field_files;    /* This leaves the fields out of the folder. */
    double fluid_viscosity;   /* It is in Pa·s. The default is 1e-3, as for water. */
    double pressure_gradient; /* It is in Pa/m. The default is 1e3. */
    /* It may be NULL. Its pore values, crop and voxel's sides, where set, replace those above. */
    const vf_sample_options *sample;
    bool uncertainty; /* This finds a low and a high k, by six or seven further solves. */
    bool tensor;      /* This finds the whole tensor of a sample that is not periodic. */
    /* Each of these gives stored values a permeability, and perhaps a porosity, as in "1=10mD" or
     * "60:119=0.01voxel2,0.3". The flow through them is Brinkman's. */
    const char *const *micro;
    size_t micro_count;
    double depth; /* A 2D image is this deep, in metres. By default it is infinitely deep. */
    /* At each of these, the flow is solved with its inertia too, for Forchheimer's β. Each is the
     * pores' mean speed times the width of a slit of the same k and porosity, over ν. */
    const double *reynolds;
    size_t reynolds_count;
    double density; /* That fluid's is in kg/m³. The default is 1000. */
    size_t : 0;     /* Later fields start beyond the padding, which a caller may leave unset. */
} vf_perm_options;
#define VF_PERM_OPTIONS ((vf_perm_options){.struct_size = sizeof(vf_perm_options)})

/* One cause of error may put the true k this many times lower or higher. */
typedef struct {
    double low, high; /* The first is at most 1, and the second at least 1. */
} vf_factors;

/* The k of the medium that was scanned is expected to lie within this range. A high end that could
 * not be bounded is infinite. */
typedef struct {
    double k_low_voxel2, k_high_voxel2, k_low_m2, k_high_m2, k_low_mD, k_high_mD;
    vf_factors solver, grid, threshold, sides; /* They are NaN if k is 0. */
    const char *dominant;                      /* This names the largest of the four. */
    const char *advice;                        /* This sentence says what would reduce it. */
} vf_uncertainty;

/* This is a micro-porous phase. */
typedef struct {
    const vf_value_range *values;
    size_t value_count;
    double k_voxel2, k_mD;
    double porosity; /* It is NaN if none was given, and then counts as 0. */
    double share;    /* It fills this share of the sample. */
} vf_micro_phase;

/* This is a flow with inertia. Its values in SI units are NaN without a voxel size. */
typedef struct {
    double reynolds;                /* This is within 2% of the one that was asked for. */
    double velocity, flow_rate;     /* The first is Darcy's. A 2D sample lacks the second. */
    double gradient, pressure_drop; /* The second is over the sample's length. */
    double k_apparent_voxel2;
    double beta_per_voxel,
        beta_per_m; /* They are of this point alone, or NaN if inertia is too weak. */
    double lattice_viscosity;
    int64_t steps;
    bool converged;
    bool is_steady; /* Otherwise the values are means in time. */
} vf_forchheimer_point;

/* Forchheimer's law is gradient = μu/k + βρu². β is fitted by least squares, at Darcy's k. */
typedef struct {
    double beta_per_voxel, beta_per_m;
    double length_voxels, length_m; /* The Reynolds numbers refer to this. */
    const vf_forchheimer_point *const *points;
    size_t count;
} vf_forchheimer;

/* This is the result along one axis. A quantity that does not exist, such as k_m2 without a voxel
 * size, is NaN. */
typedef struct {
    double k_voxel2, k_m2, k_mD;
    /* This is the share of the sample that is pore on a path along this axis. */
    double connected_porosity;
    double tortuosity; /* This is the hydraulic tortuosity. */
    bool converged;
    /* This is the relative solver error of k. It is 1 while nothing is known. */
    double error_estimate;
    int64_t steps;
    double mflups;
    double lattice_viscosity;
    int64_t cells;
    uint64_t device_bytes;
    /* This comes from the velocity field as it stands, which settles later than k. */
    double k_field_voxel2;
    /* This width, in the image's voxels, is typical of where the fluid flows. */
    double throat_width;
    /* With `extrapolate`, these give k at twice the refinement, and the limit or why there is none.
     * Steps, convergence and the error estimate then cover both runs. */
    double k_finer_voxel2;
    double k_extrapolated_voxel2, k_extrapolated_m2, k_extrapolated_mD;
    const char *extrapolation_problem;
    int64_t fewest_rank_cells, most_rank_cells;
    /* These are set with `keep_fields`, if anything flows. They are indexed as
     * `[z][y][x][component]` and `[z][y][x]`, within `field_size`. */
    const float *velocity, *pressure;
    /* This is the cell updates on all grids over the finest grid's cells. `steps` leaves out the
     * binned grids. */
    double work;
    const vf_uncertainty *uncertainty; /* It is NULL unless it was asked for, and was found. */
    /* This share of the flow is in micro-porous voxels, as a mean over the sections. */
    double micro_flow_share;
    const vf_forchheimer *forchheimer; /* It is NULL without `reynolds`. */
} vf_perm_axis;

/* This is the result of vf_perm(). */
typedef struct {
    int64_t size[3]; /* This counts the image's voxels, after the crop and any trimming. */
    double porosity;
    double voxel_size;
    vf_ends ends;
    vf_sides sides;
    vf_precision precision;
    double tolerance;
    const char *backend, *device;
    int ranks;
    double read_seconds, setup_seconds, solve_seconds, total_seconds;
    const vf_perm_axis *axis[3]; /* An axis that was not solved is NULL. */
    /* There is a tensor with `tensor`, or with periodic ends and sides. Element `[i][j]` is the
     * flow along i that a force along j drives. The columns of axes that were not solved are NaN.
     */
    bool has_tensor;
    double tensor_voxel2[3][3], tensor_m2[3][3], tensor_mD[3][3];
    const char *const *warnings;
    size_t warning_count;
    int64_t refine;
    vf_solver_kind solver;
    bool extrapolate;
    /* The other settings follow, as they were used. */
    const char *image, *format;
    vf_voxel_type type;
    bool big_endian;
    int64_t offset;
    const vf_value_range *pore;
    size_t pore_count;
    vf_crop crop;
    const char *voxel_source; /* It is NULL without a voxel size. */
    int64_t max_steps;
    int threads;
    bool settle_field, has_fields;
    int64_t field_size[3];
    double fluid_viscosity, pressure_gradient;
    double write_seconds; /* This time was spent on fields and checkpoints. */
    /* These are all the options, with their defaults filled in. */
    const vf_perm_options *options;
    const vf_sample_summary *sample;
    const char *tensor_method; /* It is "periodic" or "interior means", or NULL with no tensor. */
    /* These are the tensor's principal values, the largest first, and their unit vectors. They are
     * NaN unless every axis was solved. A 2D sample has two. */
    double principal_voxel2[3], principal_m2[3], principal_mD[3], principal_axes[3][3];
    /* As measured, the tensor was this far from symmetric, relative to its norm. */
    double tensor_asymmetry;
    double trial_seconds; /* Of the set-up, this time was spent on further solves, for the sides or
                             the range. */
    const vf_micro_phase *const *micro;
    size_t micro_count;
    double depth;        /* It is in metres, or NaN if none was given. */
    const char *dataset; /* This was chosen within the file. It is NULL if there was no choice. */
} vf_perm_result;

/* Computes the permeability of an image. `*result` is set on VF_OK, and holds the estimates so far
 * on VF_NOT_CONVERGED, or on VF_CANCELLED once solving has begun. If only a checkpoint or the
 * folder could not be written, it is set as well. Otherwise it is NULL. */
VF_API vf_status vf_perm(vf_context *context, vf_image *image, const vf_perm_options *options,
                         vf_perm_result **result);

/* Frees a result. */
VF_API void vf_perm_result_free(vf_perm_result *result);

/* Returns an axis's `velocity` or else its `pressure`, or NULL. It is for languages that do not
 * read the structs. */
VF_API const float *vf_perm_result_field(const vf_perm_result *result, int axis, bool velocity);

/* Returns the text that `--json` prints, or NULL if memory runs out. Free it with
 * vf_json_free(). */
VF_API char *vf_perm_result_json(const vf_perm_result *result);

#ifdef __cplusplus
}
#endif

#endif
