/* Describes the tables of a transported scalar. */
#ifndef VF_KERNELS_TRANSPORT_LAYOUT_H
#define VF_KERNELS_TRANSPORT_LAYOUT_H

/* ---- Values ----
 * A buffer of values holds the flow's padded cells, then those of the solids that conduct, and then
 * a ghost cell for each link to another rank. */

/* ---- Rows ----
 * A cell has a row if it exchanges anything other than by the flow's plain links. Row 0 is blank
 * and stands for no row. The fluid's rows come next, and then one for every solid cell. Quantity i
 * of a row lies at i × row_count + row. */
#define VF_ROW_ANCHOR 0U   /* This conductance joins the cell to a fixed value. */
#define VF_ROW_HELD 1U     /* This is that value. */
#define VF_ROW_SOURCE 2U   /* The cell gains this much whatever its value. */
#define VF_ROW_CAPACITY 3U /* This is over the fluid's. */
#define VF_ROW_OPENING 4U  /* This is −1 at an open low face, 1 at a high one, and otherwise 0. */
#define VF_ROW_ENTERING 5U /* The fluid that enters there has this value. */
#define VF_ROW_SETTINGS 6U /* The host sets those above, and each step those below. */
#define VF_ROW_GAIN 6U     /* These three are the vf_exchange of the row's entries. */
#define VF_ROW_COUPLING 7U
#define VF_ROW_INFLOW 8U
#define VF_ROW_INTAKE 9U /* This much fluid enters through the opening. */
#define VF_ROW_VALUES 10U

/* ---- Entries ----
 * An entry is a link to the cell in w. Where fluid crosses it, x is the slot of the population that
 * arrived and y of the one that left, with their buffers' bits in the two halves of z. If the upper
 * half is 0, y is a place among the halo's outgoing values. If z is 0, the link only conducts.
 * Otherwise its conductance is a multiple of the fluid's diffusivity. */

/* ---- Stocks ----
 * Each work item gives the sum of capacity times value, the least value and the most, laid out as
 * the totals of a flow are. */
#define VF_STOCK_VALUES 3U

#endif
