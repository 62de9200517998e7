/* Writes the results of a general flow: its JSON, its tables and its report. */
#ifndef VF_STUDIES_RUN_REPORT_H
#define VF_STUDIES_RUN_REPORT_H

#include "studies/run/pictures.h"

/* This tells the report which pictures are in the folder. */
typedef struct {
    const char *folder;
    const vf_run_result *result;
    bool has_mesh_views, has_flow_pictures, has_surface;
    int picture_count;
    vf_view view;
} vf_flow_report;

/* Writes report.html. */
vf_status vf_flow_report_write(vf_context *context, const vf_flow_report *report);
/* Writes result.json, history.csv, and a table for each profile. */
vf_status vf_flow_tables_write(vf_context *context, const char *folder,
                               const vf_run_result *result);

#endif
