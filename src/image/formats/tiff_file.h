/* libtiff's handles on a TIFF file. A handle serves one thread, and never prints. */
#ifndef VF_IMAGE_FORMATS_TIFF_FILE_H
#define VF_IMAGE_FORMATS_TIFF_FILE_H

#include "image/bytes/source.h"
#include "image/image.h"

#include <tiffio.h>

/* It starts zeroed and must not be moved. The caller closes it, after a failure too. */
typedef struct {
    TIFF *tiff;
    char error[256]; /* It is libtiff's first error since this was last emptied. */
    vf_context *context;
    vf_source *source;
    uint64_t position;
} vf_tiff;

/* Opens a source that is no stream, at its first page or at none. The source outlives the handle.
 */
vf_status vf_tiff_open_source(vf_context *context, const vf_image *image, vf_source *source,
                              bool at_first_page, vf_tiff *file);
void vf_tiff_close(vf_tiff *file);

vf_status vf_tiff_refuse_damage(vf_context *context, const vf_tiff *file, const vf_image *image,
                                int64_t z);

#endif
