/* voxflow info, once it has found that its file is a mesh. */
#ifndef VF_CLI_MESH_INFO_H
#define VF_CLI_MESH_INFO_H

#include "cli/cli.h"

/* Returns the exit status. */
int cli_mesh_info(const cli_call *call, const char *out_folder);

#endif
