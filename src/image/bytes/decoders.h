/* The decoders that need no module. Each replaces `*source` by what it decodes to. The caller frees
 * that, after a failure too. */
#ifndef VF_IMAGE_BYTES_DECODERS_H
#define VF_IMAGE_BYTES_DECODERS_H

#include "image/bytes/source.h"

typedef vf_status vf_decoding(vf_context *context, vf_source **source);

/* Reads gzip members or zlib streams, one after another. */
vf_decoding vf_source_inflate;
/* Reads base64 up to the next XML tag. Padding may come in the middle. */
vf_decoding vf_source_decode_base64;
/* Reads the runs of bytes of Amira's HxByteRLE. */
vf_decoding vf_source_decode_runs;

#endif
