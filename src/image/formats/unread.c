/* Formats that are recognised but not read. */
#include "image/formats/unread.h"

#include <string.h>

#define UNPACK "unpack it first", true
#define BY_PYTHON "read it in Python and pass the array, or save that with numpy.save", false
#define AS_NETCDF                                                                                  \
    "convert it with `nccopy -k nc4`, or pass its variable to voxflow in Python", false
#define AS_VOLUME "save it as TIFF, NRRD or MetaImage", false
#define AS_PICTURE "save it as PNG or TIFF", true
#define AS_MESH "`voxflow tunnel` and `voxflow run` take a mesh, as an .stl or .obj file", true

static const vf_unread_format formats[] = {
    {"a RAR archive", {".rar", VF_MAGIC("Rar!\x1a\x07")}, UNPACK},
    {"classic NetCDF", {"", VF_MAGIC("CDF\1")}, AS_NETCDF},
    {"classic NetCDF", {"", VF_MAGIC("CDF\2")}, AS_NETCDF},
    {"classic NetCDF", {"", VF_MAGIC("CDF\5")}, AS_NETCDF},
    {"FITS", {".fits", VF_MAGIC("SIMPLE  =")}, BY_PYTHON},
    {"a MetaMorph stack", {".stk", VF_NO_MAGIC}, AS_VOLUME},
    {"a Zeiss CZI file", {".czi", VF_MAGIC("ZISRAWFILE")}, AS_VOLUME},
    {"a compound document, such as a Zeiss TXM file",
     {".txm", VF_MAGIC("\xd0\xcf\x11\xe0\xa1\xb1")},
     AS_VOLUME},
    {"a GeoDict file", {".gdt", VF_NO_MAGIC}, AS_VOLUME},
    {"the header of an Analyze or ENVI image", {".hdr", VF_NO_MAGIC}, AS_VOLUME},
    {"the header of a VGStudio volume", {".vgi", VF_NO_MAGIC}, AS_VOLUME},
    {"XML", {".xml", VF_MAGIC("<?xml")}, AS_VOLUME},
    {"a Netpbm picture", {".pgm", VF_MAGIC("P5\n")}, "save it as PNG or TIFF", false},
    {"a Netpbm picture", {".pbm", VF_MAGIC("P4\n")}, AS_PICTURE},
    {"a Netpbm picture", {".ppm", VF_MAGIC("P6\n")}, AS_PICTURE},
    {"JPEG, which blurs labels", {".jpg", VF_MAGIC("\xff\xd8\xff\xe0")}, AS_PICTURE},
    {"JPEG, which blurs labels", {".jpeg", VF_MAGIC("\xff\xd8\xff\xe1")}, AS_PICTURE},
    {"JPEG 2000", {".jp2", VF_MAGIC_AT(4, "jP  \r\n")}, AS_PICTURE},
    {"a GIF picture", {".gif", VF_MAGIC("GIF8")}, AS_PICTURE},
    {"a WebP picture", {".webp", VF_MAGIC_AT(8, "WEBPVP8")}, AS_PICTURE},
    {"an STL mesh", {".stl", VF_MAGIC("solid ")}, AS_MESH},
    {"an OBJ mesh", {".obj", VF_NO_MAGIC}, AS_MESH},
    {"a PLY mesh", {".ply", VF_MAGIC("ply\nformat")}, AS_MESH},
};

const vf_unread_format *vf_unread_format_find(const vf_file_start *start, vf_evidence evidence)
{
    for (size_t i = 0; i < VF_COUNT(formats); i++)
        if (vf_signature_matches(&formats[i].signature, start, evidence))
            return &formats[i];
    return NULL;
}

/* Voxels may have the values of digits or of a line feed, but then a value comes in long runs. */
bool vf_file_start_is_numbers(const vf_file_start *start)
{
    char text[VF_START_BYTES + 1] = "";
    const size_t length = start->length - start->length / 2;
    memcpy(text, start->bytes + start->length / 2, length);
    return strspn(text, "0123456789+-.eE,; \t\r\n") == length && strpbrk(text, "0123456789") &&
           strpbrk(text, ",; \t\r\n") && !strstr(text, "\n\n\n\n");
}
