/* This is conduction between two cubic cells of unit size. */
#ifndef VF_PHYSICS_CONDUCTION_H
#define VF_PHYSICS_CONDUCTION_H

#include "dialect/dialect.h"

/* The two half cells are in series, so this is the harmonic mean of their conductivities. */
VF_FN scalar vf_face_conductance(scalar resistivity, scalar other)
{
    return VF_CAST(scalar, 2) / (resistivity + other);
}

#endif
