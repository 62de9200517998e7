/* Back ends include this file for every kernel's body, as `void name(vf_args args, uint item)`. */
#ifndef VF_KERNELS_KERNELS_H
#define VF_KERNELS_KERNELS_H

#include "kernels/flow/measure.h"
#include "kernels/flow/step.h"
#include "kernels/kinds.h"

#ifndef VF_F16
#include "kernels/brinkman/brinkman.h"
#include "kernels/flow/aggregate.h"
#include "kernels/flow/survey.h"
#include "kernels/forced/forced.h"
#include "kernels/probe/arithmetic.h"
#include "kernels/probe/bandwidth.h"
#include "kernels/transport/carry.h"
#include "kernels/twophase/step.h"
#endif

#ifndef VF_VECTOR_BYTES
#include "kernels/flow/boundary.h"
#include "kernels/flow/start.h"
#include "kernels/lattice/halo.h"
#include "kernels/lattice/swap.h"
#include "kernels/scalar/buffer.h"
#include "kernels/scalar/stencil.h"
#endif

#if !defined(VF_F16) && !defined(VF_VECTOR_BYTES)
#include "kernels/linear/network.h"
#include "kernels/linear/vector.h"
#include "kernels/scalar/conduction.h"
#include "kernels/transport/rows.h"
#endif

#endif
