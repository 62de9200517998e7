/* Describes the tables of the two-fluid kernels. */
#ifndef VF_KERNELS_TWOPHASE_LAYOUT_H
#define VF_KERNELS_TWOPHASE_LAYOUT_H

/* ---- Places ----
 * Each cell has a word. Its three lowest fields hold the direction into the solid, each component
 * times VF_WALL_SCALE plus VF_WALL_SCALE, and its top bits hold the cell's role. */
#define VF_WALL_BITS 9
#define VF_WALL_SCALE 255
#define VF_ROLE_SHIFT 27
#define VF_ROLE_BUFFER 0U /* These are the rest of the reservoirs, and the padding. */
#define VF_ROLE_SAMPLE 1U
#define VF_ROLE_INLET_GAUGE 2U /* The pressure drop is measured between these two layers. */
#define VF_ROLE_OUTLET_GAUGE 3U
#define VF_ROLE_EXIT 4U /* This is the first layer after the sample. */
#define VF_ROLE_INLET 5U
#define VF_ROLE_OUTLET 6U

/* ---- Ghosts ----
 * A halo link has a ghost cell of its own, after the padded cells. For each direction from 1 and
 * each cell of the boundary range, `ghosts` holds the number of that link's ghost cell, or 0. */

/* ---- Feeds ----
 * With the first two, the inlet injects that fluid at a rate, and the outlet passes both. With
 * plates, the inlet passes only the non-wetting fluid and the outlet only the wetting one. */
#define VF_FEED_WETTING 0U
#define VF_FEED_NON_WETTING 1U
#define VF_FEED_PLATES 2U

/* ---- Sums ----
 * They are laid out as the totals of a single fluid are. */
#define VF_SUM_COLOUR 0 /* This and the next six count the sample's cells alone. */
#define VF_SUM_FLUX 1   /* These two cross the links along the axis. */
#define VF_SUM_COLOUR_FLUX 2
#define VF_SUM_PURITY 3       /* These two are for the wetting fluid and the other. */
#define VF_SUM_PURE_DENSITY 5 /* Likewise, these are purity times ρ − 1. */
#define VF_SUM_MASS 7         /* This is ρ − 1. */
#define VF_SUM_COLOUR_MASS 8
#define VF_SUM_DENSITY_DROP 9
#define VF_SUM_GAIN 10 /* The reservoirs have added these two since the last sums. */
#define VF_SUM_COLOUR_GAIN 11
#define VF_SUM_EXIT_PURITY 12   /* There is one for each fluid. */
#define VF_SUM_LARGEST_SPEED 14 /* This is the largest of the squares. */
#define VF_SUM_COUNT 15

#endif
