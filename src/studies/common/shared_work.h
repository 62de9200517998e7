/* What the studies of a batch can share. */
#ifndef VF_STUDIES_COMMON_SHARED_WORK_H
#define VF_STUDIES_COMMON_SHARED_WORK_H

#include "backends/device.h"
#include "image/sample/masks.h"
#include "studies/common/out_folder.h"

typedef struct {
    vf_device *device;       /* The batch has borrowed it from the context. */
    vf_out_folder *folder;   /* It is cleared along with a study's own folder. */
    const vf_sample *sample; /* Unless NULL, this part of a larger one replaces the options'. */
    /* Unless NULL, these hold that sample's box, and the image is not read. */
    const vf_sample_masks *masks;
} vf_shared_work;

#endif
