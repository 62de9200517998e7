/* Holds a scalar that a solver's flow carries, and that diffuses in it and in the solids beside it.
 * Everything is in lattice units, with the fluid's capacity as 1. Every rank calls each function,
 * unless its comment says otherwise. */
#ifndef VF_MODELS_SCALAR_TRANSPORT_H
#define VF_MODELS_SCALAR_TRANSPORT_H

#include "image/volume.h"
#include "kernels/transport/layout.h"
#include "models/flow/sampler.h"

/* The owners are the six faces of the box, and then the bodies. */
typedef struct {
    /* Only a body that conducts has these. Each of its cells gains the third in a unit of time. */
    double conductivity, capacity, source;
    bool is_open;      /* Fluid crosses this face. */
    bool has_contacts; /* Otherwise it is insulated. */
} vf_owner;

/* Returns the body that blocks a link of a fluid cell of this rank's part, as an owner, or −1.
 * `share` gets the fraction of the link that lies before it. */
typedef int vf_wall_finder(const void *user, const int64_t at[3], int q, double *share);

typedef struct {
    const vf_box *box; /* This is the flow's box of the whole. */
    double diffusivity;
    int axis; /* A slope lies along this axis. */
    const vf_owner *owners;
    /* Without bodies that conduct, these two are NULL. The part is cut as the fluid is. Each of its
     * voxels has a label: its body as an owner, or 0 in the fluid. */
    const vf_part *conductors;
    const uint16_t *labels;
    vf_wall_finder *find_wall; /* It is NULL if all the solid is insulated. */
    const void *user;
} vf_scalar_plan;

#define VF_NO_CELL UINT32_MAX

/* A contact is a side of a cell at which it meets an owner. */
typedef struct {
    int32_t at[3]; /* This is in the rank's part. */
    uint32_t row, cell;
    uint32_t other; /* Where the owner conducts, this is its cell. */
    uint16_t owner;
    uint8_t q;
    bool is_fluid;
    bool is_opening;    /* Set for the one contact of a cell that accounts for its intake. */
    float share;        /* This fraction of the link lies before the owner. */
    float conductivity; /* This is the cell's own. */
    float conductance;  /* This is between the two cells, if there is another. */
} vf_contact_side;

enum { VF_SCALAR_VALUES = 4 };

typedef struct vf_scalar {
    vf_solver *solver;
    double diffusivity;
    int axis;
    /* The buffers are the values at an even and an odd step, and then their rests. */
    vf_cell_field values;
    vf_domain solids; /* It is zeroed without conductors. */
    uint32_t first_solid, first_ghost, first_solid_row, row_count;
    vf_buffer rows, row_of, row_cells, starts, entries, conductances, advances;
    /* These are the first VF_ROW_SETTINGS quantities of the rows, for vf_scalar_set_rows(). */
    double *settings;
    vf_contact_side *contacts;
    size_t contact_count;
    vf_buffer fetched_cells, results;
    vf_launch_setting setting;
    int64_t steps;
} vf_scalar;

/* Returns the device memory for so many fluid cells, leaving out the rows. */
double vf_scalar_bytes(double cells, vf_precision precision);

/* Makes a scalar that is 0 everywhere, for a solver that has started. It must not be moved. The
 * caller frees it, after a failure too, and before the solver and the conductors. Freeing a zeroed
 * one does nothing. */
vf_status vf_scalar_create(vf_solver *solver, const vf_scalar_plan *plan, vf_scalar *transport);
void vf_scalar_free(vf_scalar *transport);
/* Goes back to 0 everywhere. */
vf_status vf_scalar_clear(vf_scalar *transport);

static inline double *vf_scalar_setting(const vf_scalar *transport, unsigned quantity, uint32_t row)
{
    return &transport->settings[(uint64_t)quantity * transport->row_count + row];
}

/* Copies the settings to the device. It sends no messages. */
vf_status vf_scalar_set_rows(const vf_scalar *transport);

typedef struct {
    double time_step;
    double flow_scale; /* The scalar is carried by this multiple of the solver's flow. */
    double slope;      /* It is what is stored, plus this times the position along the axis. */
} vf_carrying;

/* Queues a step. The solver must have just taken an odd one. */
vf_status vf_scalar_step(vf_scalar *transport, const vf_carrying *carrying);

typedef struct {
    double flow_scale, slope; /* These are as above. */
    double kept;
    bool is_conservative; /* This form is −∇·(u x), and the other is −u·∇x. */
} vf_advection;

/* Queues y = kept y + the gain by advection of a scalar x, whose ghosts it fills in. The open faces
 * are mirrors, on which x is 0 in the conservative form. There must be no conductors. */
vf_status vf_scalar_advect(vf_scalar *transport, const vf_advection *advection, const vf_buffer *x,
                           const vf_buffer *y);

static inline const vf_buffer *vf_scalar_latest(const vf_scalar *transport)
{
    return &transport->values.buffers[transport->steps % 2];
}

/* ---- transport_readings.c ---- */

/* A reading is the mean of the last two steps, which cancels the leapfrog's ripple. */

/* These two send no messages. The second gives each row's VF_ROW_INTAKE, up to the first solid's.
 */
vf_status vf_scalar_fetch(vf_scalar *transport, const uint32_t *cells, size_t count,
                          double *values);
vf_status vf_scalar_read_intakes(const vf_scalar *transport, double *intakes);

typedef struct {
    double sum; /* This is of capacity times value. */
    double least, most;
} vf_stock;

vf_status vf_scalar_take_stock(vf_scalar *transport, vf_stock *stock);
/* Gives the value at each voxel of the whole as the first of a reading's state. `is_fluid` is 1
 * wherever there is a value. */
vf_status vf_scalar_sample(vf_scalar *transport, const int64_t (*voxels)[3], uint64_t count,
                           vf_reading *readings);
/* Makes a volume in slabs of `datum` plus the values, with NaN where there is none. The caller
 * frees it, after a failure too. */
vf_status vf_scalar_gather(vf_scalar *transport, double datum, vf_volume *volume);

/* A checkpoint holds `values`, for the fluid, and a field of the conductors. The first of these
 * makes that field, which the caller frees. The second takes its values back, and must follow any
 * loading. The field is zeroed without conductors. */
vf_status vf_scalar_copy_solids(const vf_scalar *transport, vf_cell_field *solids);
vf_status vf_scalar_restore(vf_scalar *transport, const vf_cell_field *solids, int64_t steps);

/* ---- transport_rows.c ---- */

/* This is a stage of vf_scalar_create(). It makes the tables, the contacts and the halo. */
vf_status vf_scalar_build_rows(vf_scalar *transport, const vf_scalar_plan *plan);
/* Returns the cell of a voxel of this rank's part, or VF_NO_CELL. It sends no messages. */
uint32_t vf_scalar_cell_at(const vf_scalar *transport, const int64_t at[3]);

#endif
