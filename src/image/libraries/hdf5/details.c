/* What an HDF5 dataset says of itself. */
#include "image/libraries/hdf5/details.h"

#include "base/path.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { TEXT_BYTES = 2048 };

/* Truth values are an enumeration or a bit field, and floats of 16 bits are widened. */
static bool find_type(hid_t stored, vf_voxel_type *type, hid_t *memory_type)
{
    static const vf_voxel_type integers[][2] = {[1] = {VF_UINT8, VF_INT8},
                                                [2] = {VF_UINT16, VF_INT16},
                                                [4] = {VF_UINT32, VF_INT32},
                                                [8] = {VF_UINT64, VF_INT64}};
    const H5T_class_t class = H5Tget_class(stored);
    if (class == H5T_FLOAT) {
        *type = H5Tget_size(stored) > 4 ? VF_FLOAT64 : VF_FLOAT32;
        *memory_type = H5Tcopy(*type == VF_FLOAT64 ? H5T_NATIVE_DOUBLE : H5T_NATIVE_FLOAT);
        return true;
    }
    if (class != H5T_INTEGER && class != H5T_ENUM && class != H5T_BITFIELD)
        return false;
    *memory_type = H5Tget_native_type(stored, H5T_DIR_ASCEND);
    const size_t bytes = H5Tget_size(*memory_type);
    if (bytes != 1 && bytes != 2 && bytes != 4 && bytes != 8)
        return false;
    *type = integers[bytes][class != H5T_BITFIELD && H5Tget_sign(stored) == H5T_SGN_2];
    return true;
}

/* The shape of a virtual dataset may depend on other files, so it is not asked for. */
vf_dataset vf_hdf5_describe(hid_t dataset, const char *name, hid_t *memory_type)
{
    vf_dataset found = {.name = name};
    const hid_t creation = H5Dget_create_plist(dataset), stored = H5Dget_type(dataset);
    hid_t native = H5I_INVALID_HID;
    if (H5Pget_layout(creation) == H5D_VIRTUAL || H5Pget_external_count(creation) != 0) {
        found.obstacle = "kept in other files, which are not followed";
        found.standing = VF_POSSIBLE;
    } else if (!find_type(stored, &found.type, &native)) {
        found.obstacle = "not an array of real numbers";
        found.standing = H5Tget_class(stored) == H5T_REFERENCE ? VF_POSSIBLE : VF_ONLY_BY_NAME;
    } else {
        const hid_t space = H5Dget_space(dataset);
        hsize_t shape[H5S_MAX_RANK];
        const int rank = H5Sget_simple_extent_dims(space, shape, NULL);
        found.obstacle = rank > VF_MAX_AXES ? "an array of too many axes" : NULL;
        for (; found.axes.count < rank && !found.obstacle; found.axes.count++)
            found.axes.sides[found.axes.count] =
                (int64_t)VF_MIN(shape[rank - 1 - found.axes.count], INT64_MAX);
        H5Sclose(space);
    }
    if (memory_type)
        *memory_type = native;
    else
        H5Tclose(native);
    H5Tclose(stored);
    H5Pclose(creation);
    return found;
}

/* Opens an attribute if it has `count` values. */
static hid_t open_attribute(hid_t object, const char *name, int count)
{
    const hid_t attribute = H5Aopen(object, name, H5P_DEFAULT), space = H5Aget_space(attribute);
    const bool fits = H5Sget_simple_extent_npoints(space) == count;
    H5Sclose(space);
    if (!fits)
        H5Aclose(attribute);
    return fits ? attribute : H5I_INVALID_HID;
}

static bool read_attribute(hid_t object, const char *name, int count, hid_t type, void *values)
{
    const hid_t attribute = open_attribute(object, name, count);
    const bool is_read = H5Aread(attribute, type, values) >= 0;
    H5Aclose(attribute);
    return is_read;
}

/* Texts may be of a fixed length or not. `count` is at most VF_MAX_AXES. */
static bool read_texts(hid_t object, const char *name, int count, char (*texts)[TEXT_BYTES])
{
    const hid_t attribute = open_attribute(object, name, count), stored = H5Aget_type(attribute);
    const hid_t type = H5Tcopy(H5T_C_S1);
    const bool is_variable = H5Tis_variable_str(stored) > 0;
    char *pointers[VF_MAX_AXES] = {0};
    const bool is_read = H5Tset_size(type, is_variable ? H5T_VARIABLE : TEXT_BYTES) >= 0 &&
                         H5Tset_cset(type, H5Tget_cset(stored)) >= 0 &&
                         H5Aread(attribute, type, is_variable ? (void *)pointers : texts) >= 0;
    for (int i = 0; i < count && is_variable && is_read; i++) {
        snprintf(texts[i], TEXT_BYTES, "%s", pointers[i] ? pointers[i] : "");
        H5free_memory(pointers[i]);
    }
    H5Tclose(type);
    H5Tclose(stored);
    H5Aclose(attribute);
    return is_read;
}

static char letter_of(const char *name)
{
    static const char *const others[] = {"t", "time", "c", "channel", "channels"};
    const int letter = tolower((unsigned char)name[0]);
    for (size_t i = 0; i < VF_COUNT(others); i++)
        if (strcasecmp(name, others[i]) == 0)
            return 't';
    return (char)(letter >= 'x' && letter <= 'z' && !name[1] ? letter : 0);
}

/* h5py labels the axes, NeXus lists them in the dataset's group, and ilastik in a text of JSON. */
static void read_labels(hid_t file, hid_t dataset, const vf_dataset *about,
                        char (*labels)[TEXT_BYTES])
{
    const int count = about->axes.count;
    char tags[TEXT_BYTES] = "";
    if (read_texts(dataset, "DIMENSION_LABELS", count, labels))
        return;
    if (read_texts(dataset, "axistags", 1, &tags)) {
        const char *key = tags;
        for (int i = 0; i < count && (key = strstr(key, "\"key\"")); i++, key++)
            sscanf(key, "\"key\" : \"%31[^\"]", labels[i]);
        return;
    }
    const int length = (int)(vf_base_name(about->name) - about->name);
    const hid_t group =
        H5Gopen2(file, vf_path_with_suffix("/", "%.*s", length, about->name).text, H5P_DEFAULT);
    read_texts(group, "axes", count, labels);
    H5Gclose(group);
}

/* NetCDF-4 names an axis by the scale that is attached to it. */
static void find_letters(hid_t file, hid_t dataset, vf_dataset_details *details)
{
    const int count = details->dataset.axes.count;
    char labels[VF_MAX_AXES][TEXT_BYTES] = {""};
    hvl_t scales[VF_MAX_AXES] = {{0}};
    const hid_t type = H5Tvlen_create(H5T_STD_REF_OBJ);
    const bool has_scales = read_attribute(dataset, "DIMENSION_LIST", count, type, scales);
    read_labels(file, dataset, &details->dataset, labels);
    for (int i = 0; i < count; i++) {
        char path[256] = "";
        if (has_scales && scales[i].len > 0) {
            H5Rget_name(dataset, H5R_OBJECT, scales[i].p, path, sizeof path);
            H5free_memory(scales[i].p);
        }
        details->letters[count - 1 - i] = letter_of(labels[i][0] ? labels[i] : vf_base_name(path));
    }
    H5Tclose(type);
}

/* Fiji and ilastik write the first, slowest axis first, and ANU's CT laboratory the second. */
static void find_spacing(hid_t file, hid_t dataset, vf_dataset_details *details)
{
    double *sides = details->spacing, reversed[3];
    if (read_attribute(dataset, "element_size_um", 3, H5T_NATIVE_DOUBLE, reversed)) {
        details->spacing_key = "element_size_um";
        details->is_stored_order = true;
        strcpy(details->unit, "um");
        for (int axis = 0; axis < 3; axis++)
            sides[axis] = reversed[2 - axis];
    } else if (read_attribute(file, "voxel_size_xyz", 3, H5T_NATIVE_DOUBLE, sides)) {
        details->spacing_key = "voxel_size_xyz";
        char unit[TEXT_BYTES] = "";
        read_texts(file, "voxel_unit", 1, &unit);
        snprintf(details->unit, sizeof details->unit, "%.31s", unit);
    }
}

static void find_chunks(hid_t dataset, vf_dataset_details *details)
{
    const vf_axes *axes = &details->dataset.axes;
    const hid_t creation = H5Dget_create_plist(dataset), space = H5Dget_space(dataset);
    hsize_t chunk[VF_MAX_AXES], written = H5Dget_storage_size(dataset) > 0;
    double all = 1;
    if (H5Pget_chunk(creation, VF_MAX_AXES, chunk) == axes->count) {
        for (int i = 0; i < axes->count; i++) {
            details->chunk[i] = (int64_t)VF_MAX(chunk[axes->count - 1 - i], 1);
            const int64_t along = (axes->sides[i] - 1) / details->chunk[i] + 1;
            all *= (double)along;
        }
        H5Dget_num_chunks(dataset, space, &written);
    }
    if ((double)written < all)
        vf_text_append(details->warning, sizeof details->warning,
                       "only %s of the dataset's %s chunks were written; the voxels of the others "
                       "have its fill value",
                       vf_text_count(written).text,
                       vf_text_count((uint64_t)VF_MIN(all, 0x1p63)).text);
    for (int i = 0; i < H5Pget_nfilters(creation); i++) {
        const H5Z_filter_t filter =
            H5Pget_filter2(creation, (unsigned)i, NULL, NULL, NULL, 0, NULL, NULL);
        if (H5Zfilter_avail(filter) <= 0)
            details->dataset.obstacle =
                "compressed by a filter that libhdf5 lacks, such as LZF or Blosc; open it with "
                "h5py "
                "and pass the dataset to voxflow in Python, or save it with gzip";
    }
    H5Sclose(space);
    H5Pclose(creation);
}

void vf_hdf5_find_details(hid_t file, hid_t dataset, vf_dataset_details *details)
{
    double scale = 1, offset = 0;
    find_chunks(dataset, details);
    find_letters(file, dataset, details);
    find_spacing(file, dataset, details);
    read_attribute(dataset, "scale_factor", 1, H5T_NATIVE_DOUBLE, &scale);
    read_attribute(dataset, "add_offset", 1, H5T_NATIVE_DOUBLE, &offset);
    if (scale != 1 || offset != 0)
        vf_text_append(
            details->warning, sizeof details->warning,
            "%sthe values are the stored ones, which other programs show times %g plus %g",
            details->warning[0] ? ". Also, " : "", scale, offset);
}
