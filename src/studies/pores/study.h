/* What the parts of a study of pores share. */
#ifndef VF_STUDIES_PORES_STUDY_H
#define VF_STUDIES_PORES_STUDY_H

#include "studies/common/out_folder.h"
#include "studies/common/pore_maps.h"

typedef struct {
    vf_context *context;
    vf_pores_options options;
    vf_pore_space space;
    vf_bit_planes thickness;   /* This is the squared radius of each cell's largest sphere. */
    uint32_t median2, throat2; /* These are in cells. The throat is the widest of the axes'. */
    vf_out_folder folder;
    vf_pores_result *result;
} vf_pores_study;

static inline vf_pore_maps vf_pores_maps(const vf_pores_study *study)
{
    return (vf_pore_maps){&study->space, {"radius"}, {&study->thickness}, .takes_roots = true};
}

/* Measures the pores' surface, and that between each pair of labels. */
vf_status vf_pores_measure_surfaces(vf_pores_study *study);
/* Writes all of the folder's files. */
vf_status vf_pores_output_write(vf_pores_study *study);

#endif
