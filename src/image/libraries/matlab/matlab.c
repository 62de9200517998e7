/* The arrays of MATLAB's files of versions 5 to 7, by matio. The first index is the fastest. */
#include "base/memory.h"
#include "image/libraries/dataset_library.h"

#include <limits.h>
#include <matio.h>
#include <stdlib.h>

typedef struct {
    const char *name;
    mat_t *mat;
    matvar_t *variable;
} file;

/* Matio would print its complaints, and go on after some of them. */
static _Thread_local char complaint[200];

static void keep_complaint(int level, char *message)
{
    if (level <= MATIO_LOG_LEVEL_CRITICAL && !complaint[0])
        snprintf(complaint, sizeof complaint, "%s", message);
}

static vf_status check(vf_context *context, const file *f, bool has_worked)
{
    if (has_worked && !complaint[0])
        return VF_OK;
    return VF_FAIL(context, VF_BAD_INPUT, "%s is not a whole MATLAB file: %s", f->name,
                   complaint[0] ? complaint : "matio cannot read it");
}

static vf_dataset describe(const matvar_t *variable)
{
    static const struct {
        enum matio_classes class;
        vf_voxel_type type;
    } types[] = {{MAT_C_UINT8, VF_UINT8},   {MAT_C_INT8, VF_INT8},     {MAT_C_UINT16, VF_UINT16},
                 {MAT_C_INT16, VF_INT16},   {MAT_C_UINT32, VF_UINT32}, {MAT_C_INT32, VF_INT32},
                 {MAT_C_UINT64, VF_UINT64}, {MAT_C_INT64, VF_INT64},   {MAT_C_SINGLE, VF_FLOAT32},
                 {MAT_C_DOUBLE, VF_FLOAT64}};
    vf_dataset dataset = {variable->name,
                          .obstacle = variable->class_type == MAT_C_STRUCT
                                          ? "a struct, whose fields are read only with -v7.3"
                                          : "not a full array of real numbers"};
    if (variable->class_type == MAT_C_STRUCT || variable->class_type == MAT_C_CELL)
        dataset.standing = VF_POSSIBLE;
    for (size_t i = 0; i < VF_COUNT(types); i++)
        if (types[i].class == variable->class_type && !variable->isComplex &&
            variable->rank <= VF_MAX_AXES && variable->dims) {
            dataset.obstacle = NULL;
            dataset.type = types[i].type;
            dataset.axes.count = variable->rank;
        }
    for (int i = 0; i < dataset.axes.count; i++)
        dataset.axes.sides[i] = (int64_t)VF_MIN(variable->dims[i], INT_MAX);
    return dataset;
}

static vf_status open_file(vf_context *context, vf_dataset_file where, vf_dataset_visitor *visit,
                           void *user, void **made)
{
    file *f = NULL;
    VF_TRY(VF_ALLOCATE(context, f, 1, "an image"));
    *made = f;
    Mat_LogInitFunc("voxflow", keep_complaint);
    complaint[0] = '\0';
    *f = (file){where.name, .mat = Mat_Open(where.location, MAT_ACC_RDONLY)};
    VF_TRY(check(context, f, f->mat));
    vf_status status = VF_OK;
    for (matvar_t *next; status == VF_OK && (next = Mat_VarReadNextInfo(f->mat));
         Mat_VarFree(next)) {
        const vf_dataset dataset = describe(next);
        status = next->name && next->name[0] ? visit(context, &dataset, user) : VF_OK;
    }
    return status == VF_OK ? check(context, f, true) : status;
}

/* A compressed variable is inflated from its start for every read, so it is one chunk. */
static vf_status select_variable(vf_context *context, void *state, const char *name,
                                 vf_dataset_details *details)
{
    file *f = state;
    f->variable = Mat_VarReadInfo(f->mat, name);
    VF_TRY(check(context, f, f->variable));
    details->dataset = describe(f->variable);
    const vf_axes *axes = &details->dataset.axes;
    for (int i = 0; i < axes->count && f->variable->compression != MAT_COMPRESSION_NONE; i++)
        details->chunk[i] = axes->sides[i];
    return VF_OK;
}

static vf_status read_values(vf_context *context, void *state, const int64_t *begin,
                             const int64_t *count, void *values)
{
    const file *f = state;
    int start[VF_MAX_AXES], stride[VF_MAX_AXES], edge[VF_MAX_AXES];
    for (int i = 0; i < VF_MAX_AXES; i++) {
        start[i] = (int)begin[i];
        stride[i] = 1;
        edge[i] = (int)count[i];
    }
    complaint[0] = '\0';
    return check(context, f,
                 Mat_VarReadData(f->mat, f->variable, values, start, stride, edge) == 0);
}

static void close_file(void *state)
{
    file *f = state;
    Mat_VarFree(f->variable);
    if (f->mat)
        Mat_Close(f->mat);
    free(f);
}

VF_API const vf_dataset_library vf_matlab_functions = {open_file, select_variable, read_values,
                                                       close_file};
