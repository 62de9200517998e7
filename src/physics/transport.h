/* A scalar, such as a temperature or a concentration, moves by finite volumes. It is carried by the
 * mass that really crosses each of the flow's 18 links, so a uniform scalar stays uniform, and it
 * diffuses through the six faces.
 *
 * The steps are Du Fort and Frankel's (1953): a leapfrog in which a cell's own value is the mean of
 * the steps before and after. They add no diffusion, and are stable for any conductivity. */
#ifndef VF_PHYSICS_TRANSPORT_H
#define VF_PHYSICS_TRANSPORT_H

#include "physics/lattice.h"

/* These are sums over the links of a cell. */
VF_STRUCT(vf_exchange)
{
    real gain;     /* The cell gains this much in a unit of time. */
    real coupling; /* The gain falls by this much if the cell's value rises by 1. */
    real inflow;
};

/* Adds a link along which the value rises by `rise`. The flow carries the mean of its two ends. */
VF_FN vf_exchange vf_exchange_add(vf_exchange sum, real conductance, real inflow, real rise)
{
    const real coupling = conductance + vf_ratio(1, 2) * inflow;
    sum.gain += coupling * rise;
    sum.coupling += coupling;
    sum.inflow += inflow;
    return sum;
}

/* Returns the change from the step before to the next. `lag` is the change from the step before to
 * now, and `inertia` is the cell's capacity over the time of two steps. */
VF_FN real vf_leapfrog_change(vf_exchange sum, real lag, real inertia)
{
    return (sum.gain + sum.coupling * lag) / (inertia + vf_ratio(1, 2) * sum.coupling);
}

#endif
