/* The data files that a header of MetaImage or NRRD names: one, or one for each slice or slab. */
#ifndef VF_IMAGE_FORMATS_DATA_FILES_H
#define VF_IMAGE_FORMATS_DATA_FILES_H

#include "image/formats/array.h"
#include "image/formats/header.h"

/* Serves an image whose size and type are set. `value`, from vf_header_find(), is a file's name, a
 * pattern such as "slice%03d.raw 1 100 1", or LIST, which the header's other lines follow. `data`
 * holds for each file. */
vf_status vf_data_files_open(vf_header *header, const char *value, vf_array_data data,
                             vf_image *image);

#endif
