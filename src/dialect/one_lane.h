/* Defines the lane operations for targets that give each work item one cell. */
#ifndef VF_DIALECT_ONE_LANE_H
#define VF_DIALECT_ONE_LANE_H

#define real scalar
#define vf_index uint

#define VF_LANES 1U
#define VF_LANE 0U
#define VF_FIRST_LANE(x) (x)
#define VF_SPREAD(x) (x)
#define VF_REAL_OF_INDEX(x) VF_CAST(scalar, x)
#define VF_SQRT(x) VF_SCALAR_SQRT(x)
#define VF_LARGER(a, b) ((a) > (b) ? (a) : (b))
#define VF_SELECT(test, a, b) ((test) ? (a) : (b))
#define VF_ANY(test) (test)

#define VF_LOAD(args, b, at) (VF_SCALARS(args, b)[at])
#define VF_STORE(args, b, at, value) (VF_SCALARS(args, b)[at] = (value))
#define VF_LOAD_INDEX(args, b, at) (VF_UINTS(args, b)[at])
#define VF_STORE_INDEX(args, b, at, value) (VF_UINTS(args, b)[at] = (value))
#ifndef VF_LOAD_QUAD
#define VF_LOAD_QUAD(args, b, at) (VF_QUADS(args, b)[at])
#endif
#define VF_STORE_QUAD(args, b, at, value) (VF_QUADS(args, b)[at] = (value))
#ifndef VF_GATHER
#define VF_GATHER VF_LOAD
#endif
#define VF_SCATTER VF_STORE
#define VF_GATHER_INDEX VF_LOAD_INDEX

#endif
