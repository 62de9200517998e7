/* Reads what a sample's result has in common with that of any other study. */
#include "studies/batch/entry.h"

#define VIEW_OF(result, value)                                                                     \
    (vf_entry_view)                                                                                \
    {                                                                                              \
        (result)->size, &(result)->crop, (result)->voxel_size, (result)->porosity,                 \
            (result)->warnings, (result)->warning_count,                                           \
            {(result)->axis[0], (result)->axis[1], (result)->axis[2]},                             \
        {                                                                                          \
            (result)->axis[0] ? (result)->axis[0]->value : NAN,                                    \
                (result)->axis[1] ? (result)->axis[1]->value : NAN,                                \
                (result)->axis[2] ? (result)->axis[2]->value : NAN                                 \
        }                                                                                          \
    }

vf_entry_view vf_entry_view_of(const vf_batch_entry *entry)
{
    if (entry->result)
        return VIEW_OF(entry->result, k_voxel2);
    if (entry->conduction)
        return VIEW_OF(entry->conduction, effective);
    return (vf_entry_view){.voxel_size = NAN, .porosity = NAN, .values = {NAN, NAN, NAN}};
}
