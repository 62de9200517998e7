/* voxflow: lattice Boltzmann flow through 3D images and around meshes. This header includes the
 * whole public API, which the folder voxflow holds by subject.
 *
 * - A call that can fail returns a vf_status and leaves its reason in vf_context_message().
 *   The library never prints and never exits.
 * - Options start from their VF_..._OPTIONS initialiser. A field left at zero takes its default,
 *   and `struct_size` lets later versions add fields without breaking compiled callers.
 * - Results are allocated by the library and may gain fields at their end, so lists in them hold
 *   pointers. Each kind has its own _free function, which accepts NULL.
 * - Sizes are in x, y, z order, and x is the fastest axis in memory.
 * - A context or an image serves one thread at a time. */
#ifndef VOXFLOW_H
#define VOXFLOW_H

#include "voxflow/base.h"
#include "voxflow/batch.h"
#include "voxflow/bench.h"
#include "voxflow/conduct.h"
#include "voxflow/context.h"
#include "voxflow/core.h"
#include "voxflow/devices.h"
#include "voxflow/disperse.h"
#include "voxflow/drain.h"
#include "voxflow/flood.h"
#include "voxflow/image.h"
#include "voxflow/info.h"
#include "voxflow/options.h"
#include "voxflow/perm.h"
#include "voxflow/pores.h"
#include "voxflow/reader.h"
#include "voxflow/run.h"
#include "voxflow/sample.h"
#include "voxflow/sweep.h"
#include "voxflow/tunnel.h"
#include "voxflow/units.h"

#endif
