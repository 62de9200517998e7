/* A study of many samples as CSV: a row for each sample and axis, or one for a sample
 * that failed. */
#include "base/file.h"
#include "output/csv.h"
#include "studies/batch/entry.h"
#include "studies/batch/report.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static void write_text(FILE *table, const char *text)
{
    vf_csv_write_texts(table, &text, text != NULL);
}

static void write_number(FILE *table, double value)
{
    fputc(',', table);
    if (isfinite(value))
        fprintf(table, "%.9g", value);
}

/* Every table starts with these columns. */
static void write_sample(FILE *table, const vf_batch_entry *entry, int axis)
{
    const vf_entry_view view = vf_entry_view_of(entry);
    write_text(table, entry->image);
    for (int i = 0; i < 6; i++)
        fprintf(table, ",%" PRId64, i < 3 ? view.crop->begin[i] : view.size[i - 3]);
    write_number(table, view.voxel_size);
    write_number(table, view.porosity);
    fprintf(table, ",%c", 'x' + axis);
}

static void write_outcome(FILE *table, const vf_batch_entry *entry, bool converged)
{
    const vf_entry_view view = vf_entry_view_of(entry);
    fprintf(table, ",%s,", converged ? "true" : "false");
    write_text(table, entry->problem);
    fputc(',', table);
    vf_csv_write_texts(table, view.warnings, view.warning_count);
}

static void write_conduction(FILE *table, const vf_batch_entry *entry, int axis)
{
    const vf_conduct_axis *along = entry->conduction->axis[axis];
    const double numbers[] = {along->effective,         along->formation_factor,
                              along->tortuosity_factor, along->connected_porosity,
                              along->error_estimate,    (double)along->iterations};
    write_sample(table, entry, axis);
    for (size_t i = 0; i < VF_COUNT(numbers); i++)
        write_number(table, numbers[i]);
    write_outcome(table, entry, along->converged);
    write_number(table, entry->conduction->sample->threshold);
    fputc('\n', table);
}

static void write_permeability(FILE *table, const vf_batch_entry *entry, int axis)
{
    const vf_perm_result *result = entry->result;
    const vf_perm_axis *along = result->axis[axis];
    write_sample(table, entry, axis);
    const double numbers[] = {along->k_voxel2,       along->k_m2,
                              along->k_mD,           along->k_extrapolated_voxel2,
                              along->tortuosity,     along->connected_porosity,
                              along->error_estimate, (double)along->steps};
    for (size_t i = 0; i < VF_COUNT(numbers); i++)
        write_number(table, numbers[i]);
    write_outcome(table, entry, along->converged);
    write_number(table, along->throat_width);
    write_number(table, along->uncertainty ? along->uncertainty->k_low_voxel2 : NAN);
    write_number(table, along->uncertainty ? along->uncertainty->k_high_voxel2 : NAN);
    write_number(table, result->sample->threshold);
    write_number(table, along->micro_flow_share);
    fputc('\n', table);
}

static vf_status write_table(vf_context *context, FILE *table, void *user)
{
    (void)context;
    const vf_batch_result *batch = user;
    fputs("image,x0,y0,z0,nx,ny,nz,voxel_m,porosity,axis,", table);
    fputs(batch->is_conduction
              ? "effective,formation_factor,tortuosity_factor,connected_porosity,"
                "error_estimate,iterations,converged,problem,warnings,threshold\n"
              : "k_voxel2,k_m2,k_mD,k_extrapolated_voxel2,tortuosity,connected_"
                "porosity,error_estimate,steps,converged,problem,warnings,throat_"
                "width_voxels,k_low_voxel2,k_high_voxel2,threshold,micro_flow_share\n",
          table);
    for (size_t i = 0; i < batch->count; i++) {
        const vf_batch_entry *entry = batch->entries[i];
        for (int axis = 0; axis < 3; axis++)
            if (vf_entry_view_of(entry).has_axis[axis])
                (batch->is_conduction ? write_conduction : write_permeability)(table, entry, axis);
        if (vf_entry_has_result(entry))
            continue;
        write_text(table, entry->image);
        const vf_crop *crop = &entry->crop;
        for (int axis = 0; axis < 3; axis++)
            write_number(table, batch->is_rev ? (double)crop->begin[axis] : NAN);
        for (int axis = 0; axis < 3; axis++)
            write_number(table,
                         batch->is_rev ? (double)(crop->end[axis] - crop->begin[axis]) : NAN);
        fputs(batch->is_conduction ? ",,,,,,,,,,," : ",,,,,,,,,,,,,", table);
        write_text(table, entry->problem);
        fputs(batch->is_conduction ? ",,\n" : ",,,,,,\n", table);
    }
    return VF_OK;
}

vf_status vf_batch_table_write(vf_context *context, const vf_batch_result *result,
                               const char *folder)
{
    return vf_file_write(context, vf_path_of(folder, "results.csv").text, write_table,
                         (void *)result);
}
