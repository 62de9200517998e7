/* What an HDF5 dataset says of itself. */
#ifndef VF_IMAGE_LIBRARIES_HDF5_DETAILS_H
#define VF_IMAGE_LIBRARIES_HDF5_DETAILS_H

#include "image/libraries/dataset_library.h"

#define H5_USE_110_API
#include <hdf5.h>

/* Gives the shape and the type. If `memory_type` is not NULL, it gets the type to read with, which
 * the caller closes. */
vf_dataset vf_hdf5_describe(hid_t dataset, const char *name, hid_t *memory_type);
/* Adds the chunks, the names of the axes and the voxel size to a dataset that was described. */
void vf_hdf5_find_details(hid_t file, hid_t dataset, vf_dataset_details *details);

#endif
