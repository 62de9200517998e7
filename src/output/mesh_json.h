/* The JSON of a mesh's defects, for every result that has them. */
#ifndef VF_OUTPUT_MESH_JSON_H
#define VF_OUTPUT_MESH_JSON_H

#include "output/json.h"

json_t *vf_json_defects(const vf_mesh_defects *defects);

#endif
