/* What every kind of study tells about a sample of a batch. */
#ifndef VF_STUDIES_BATCH_ENTRY_H
#define VF_STUDIES_BATCH_ENTRY_H

#include "voxflow/batch.h"

/* Without a result, the numbers are NaN and the pointers NULL. */
typedef struct {
    const int64_t *size;
    const vf_crop *crop;
    double voxel_size, porosity;
    const char *const *warnings;
    size_t warning_count;
    bool has_axis[3];
    double values[3]; /* These are k in voxel², or the effective conductivity. */
} vf_entry_view;

vf_entry_view vf_entry_view_of(const vf_batch_entry *entry);

static inline bool vf_entry_has_result(const vf_batch_entry *entry)
{
    return entry->result || entry->conduction;
}

#endif
