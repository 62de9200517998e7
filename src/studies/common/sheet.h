/* Helps to write reports from a result's JSON, so that a core analysis can show a part that an
 * earlier job finished. */
#ifndef VF_STUDIES_COMMON_SHEET_H
#define VF_STUDIES_COMMON_SHEET_H

#include "base/file.h"
#include "base/text.h"
#include "output/html.h"
#include "output/json.h"

typedef struct {
    vf_context *context;
    FILE *page;
    const json_t *result;
    const char *folder; /* It holds the result's pictures. */
} vf_sheet;

typedef struct {
    const char *name; /* This is a metric unit that suits the voxel, or else "voxels". */
    double per_voxel;
} vf_length_unit;

/* `voxel_size` is in metres, or NaN. */
vf_length_unit vf_length_unit_of(double voxel_size);

/* These give a number with its unit, or "none" if it is not finite. */
vf_text vf_text_quantity(double value, int digits, const char *unit);
vf_text vf_text_percent(double share);
vf_text vf_sheet_length(const vf_sheet *sheet, double voxels);

static inline double vf_sheet_number(const vf_sheet *sheet, const char *key)
{
    return vf_json_get_number(sheet->result, key);
}

/* Returns the result along an axis, or NULL. */
const json_t *vf_sheet_axis(const vf_sheet *sheet, int axis);
void vf_sheet_grid(const vf_sheet *sheet, int64_t size[3]);
/* Writes a paragraph on the sample's size and on how it was made. */
void vf_sheet_describe_sample(const vf_sheet *sheet);

typedef struct {
    const char *title; /* The image's name follows it. */
    vf_status (*write_sections)(const vf_sheet *sheet);
    void (*write_methods)(const vf_sheet *sheet);
} vf_sheet_layout;

/* Writes report.html, with the sample, the warnings, the sections and the methods. */
vf_status vf_sheet_write(vf_context *context, const char *folder, const json_t *result,
                         const vf_sheet_layout *layout);

#endif
