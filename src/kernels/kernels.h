/* Every kernel's body, as `void name(vf_args args, uint item)`. Back ends include this. */
#ifndef VF_KERNELS_KERNELS_H
#define VF_KERNELS_KERNELS_H

#include "kernels/list.h"
#include "kernels/measure.h"
#include "kernels/step.h"

#ifndef VF_F16
#include "kernels/aggregate.h"
#include "kernels/arithmetic.h"
#include "kernels/bandwidth.h"
#include "kernels/survey.h"
#endif

#ifndef VF_VECTOR_BYTES
#include "kernels/boundary.h"
#include "kernels/halo.h"
#include "kernels/start.h"
#include "kernels/swap.h"
#endif

#endif
