/* The readers of images: a refusal has a reason, and a slice is the same whenever it is read. */
#include "fuzz/common.h"
#include "fuzz/targets.h"
#include "image/image.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <tiffio.h>
#include <unistd.h>
#include <zlib.h>

#define VOXELS "abcdefghijklmnopqrstuvwx"

static size_t add_gzip(char *data, const char *plain, size_t size)
{
    gzFile file = gzopen("seed", "wb");
    gzwrite(file, plain, (unsigned)size);
    gzclose(file);
    return load("seed", data);
}

static bool reads_steadily(vf_context *context, vf_image *image)
{
    static char slices[2][1 << 16];
    REQUIRE(vf_size_check(context, "it", image->size) == VF_OK && vf_voxel_type_name(image->type));
    REQUIRE(image->voxel.metres >= 0 && isfinite(image->voxel.metres));
    const uint64_t bytes = vf_image_slice_bytes(image);
    if (bytes > sizeof slices[0] || image->size[2] > 64)
        return true;
    for (int64_t z = image->size[2]; z-- > 0;)
        if (image->read_slice(context, image, z, slices[0]) != VF_OK)
            return false;
    REQUIRE(image->read_slice(context, image, 0, slices[1]) == VF_OK);
    REQUIRE(strcmp(image->format, "TIFF") == 0 || memcmp(slices[0], slices[1], bytes) == 0);
    return !image->finish || image->finish(context, image) == VF_OK;
}

static bool open_saved(const char *path, const char *data, size_t size)
{
    vf_context *context = fresh_context();
    vf_image *image = NULL;
    if (!save(path, data, size))
        return false;
    const bool accepted =
        vf_image_open(context, path, NULL, &image) == VF_OK && reads_steadily(context, image);
    REQUIRE(accepted || context->message[0]);
    vf_image_free(image);
    unlink(path);
    return accepted;
}

bool run_npy(const char *data, size_t size)
{
    return open_saved(*data == 0x1f ? "input.npy.gz" : "input.npy", data, size);
}

size_t seed_npy(int number, char *data)
{
    const size_t size = number ? COPY(data, "\x93NUMPY\1\0\x3a\0{'descr': '>u2', 'fortran_order': "
                                            "True, 'shape': (2,3,2)}\n" VOXELS)
                               : COPY(data, "\x93NUMPY\2\0\x3a\0\0\0{'descr': '|b1', "
                                            "'fortran_order': False, 'shape': (4, 6)}\n" VOXELS);
    return number == 2 ? add_gzip(data, data, size) : size;
}

bool run_metaimage(const char *data, size_t size)
{
    save("beside.raw", "head\n" VOXELS, 29);
    return open_saved("input.mha", data, size);
}

size_t seed_metaimage(int number, char *data)
{
    if (number == 0)
        return COPY(
            data, "\xef\xbb\xbf# scan\r\nndims = 2\r\nDimSize = 3 2\r\nElementType = MET_FLOAT\r\n"
                  "ElementSize = 5um 5 um\r\nHeaderSize = -1\r\nElementDataFile = beside.raw\r\n");
    size_t size =
        COPY(data, "ObjectType = Image\nNDims = 3\nDimSize = 2 3 2\nElementType = MET_USHORT\n"
                   "ElementByteOrderMSB = True\nElementSpacing = 0.5 0.5 0.5\n");
    if (number == 1)
        return size + COPY(data + size, "ElementDataFile = LOCAL\n" VOXELS);
    size += COPY(data + size, "CompressedData = True\nElementDataFile = LOCAL\n");
    return size + add_gzip(data + size, VOXELS, 24);
}

bool run_nrrd(const char *data, size_t size)
{
    save("beside.raw", "head\n" VOXELS, 29);
    return open_saved("input.nrrd", data, size);
}

size_t seed_nrrd(int number, char *data)
{
    if (number == 0)
        return COPY(
            data,
            "NRRD0004\ntype: unsigned char\ndimension: 2\nsizes: 6 4\nencoding: raw\nline skip: 1\n"
            "spacings: 2 2\nunits: \"um\" \"um\"\nbyte skip: 0\ndata file: beside.raw\n");
    size_t size =
        COPY(data, "NRRD0005\n# scan\ntype: short\ndimension: 3\nsizes: 2 3 2\nendian: big\na:=b\n"
                   "kinds: space space space\nspace directions: (2,0,0) (0,2,0) (0,0,2)\n"
                   "space units: \"mm\" \"mm\" \"mm\"\n");
    if (number == 1)
        return size + COPY(data + size, "encoding: raw\n\n" VOXELS);
    size += COPY(data + size, "encoding: gzip\n\n");
    return size + add_gzip(data + size, VOXELS, 24);
}

/* A name, a NUL, and the file. */
bool run_raw(const char *data, size_t size)
{
    char name[64];
    const size_t length = strlen(data);
    snprintf(name, sizeof name, "in%s", data);
    return length < size && !strchr(name, '/') &&
           open_saved(name, data + length + 1, size - length - 1);
}

size_t seed_raw(int number, char *data)
{
    if (number < 2)
        return number ? COPY(data, "_2_3_2-uint16.raw\0" VOXELS)
                      : COPY(data, "6\u00d74.bin\0" VOXELS);
    const size_t size = COPY(data, "_4x3x2.raw.gz\0");
    return size + add_gzip(data + size, VOXELS, 24);
}

bool run_picture(const char *data, size_t size)
{
    return open_saved(*data == '\x89' ? "input.png" : "input.tif", data, size);
}

size_t seed_picture(int number, char *data)
{
    png_image png = {
        .version = PNG_IMAGE_VERSION, .width = 6, .height = 2, .format = PNG_FORMAT_GA};
    if (number == 0)
        return png_image_write_to_file(&png, "seed", 0, VOXELS, 0, NULL) ? load("seed", data) : 0;
    TIFF *tiff = TIFFOpen("seed", "w");
    for (int page = 0; page < 2; page++) {
        TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, 6);
        TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, 4);
        TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, number == 1 ? 8 : 4);
        TIFFSetField(tiff, TIFFTAG_COMPRESSION,
                     number == 1 ? COMPRESSION_NONE : COMPRESSION_PACKBITS);
        TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, "ImageJ=1\nimages=2\nunit=um\n");
        TIFFWriteEncodedStrip(tiff, 0, (char[]){VOXELS}, 24 / number);
        TIFFWriteDirectory(tiff);
    }
    TIFFClose(tiff);
    return load("seed", data);
}

bool run_bmp(const char *data, size_t size)
{
    return open_saved("input.bmp", data, size);
}

/* Two colours, which only the first two have a use for, and two rows of three pixels. */
size_t seed_bmp(int number, char *data)
{
    const int32_t bits = (int32_t[]){1, 8, 24}[number], height = number == 1 ? -2 : 2;
    const int32_t fields[] = {86, 0, 62, 40, 3, height, 1 | bits << 16, 0, 24, 9, 9, 2, 0, 0, -1};
    const size_t start = COPY(data, "BM");
    memcpy(data + start, fields, sizeof fields);
    return start + sizeof fields + COPY(data + start + sizeof fields, "aaabbbccc...dddeeefff...");
}

bool run_amira(const char *data, size_t size)
{
    return open_saved("input.am", data, size);
}

size_t seed_amira(int number, char *data)
{
#define LATTICE "\ndefine Lattice 4 3 2\nParameters {\n BoundingBox 0 3 0 2 0 1,\n}\n"
    if (number == 0)
        return COPY(data, "# AmiraMesh BINARY 2.1" LATTICE "Lattice { byte[2] Pairs } @1\n"
                          "Lattice { byte Labels } @2(HxByteRLE,6)\n@1\n" VOXELS VOXELS
                          "\n@2\n\x15\1\x83xyz\n");
    if (number == 1)
        return COPY(data, "# Avizo ASCII 2.1\ndefine Lattice 3 2\nUnits { Coordinates \"nm\" }\n"
                          "Lattice { short Data } @1\n@1\n1 -2 3\n4 5e2 6\n");
    char packed[MAX_SEED_BYTES];
    const size_t length = add_gzip(packed, VOXELS, 24);
    const size_t size = (size_t)sprintf(
        data, "# AmiraMesh BINARY-LITTLE-ENDIAN" LATTICE "Lattice { byte A } @1(HxZip,%zu)\n@1\n",
        length);
    memcpy(data + size, packed, length);
    return size + length;
#undef LATTICE
}

bool run_vtk(const char *data, size_t size)
{
    return open_saved("input.vtk", data, size);
}

size_t seed_vtk(int number, char *data)
{
#define START(mode) "# vtk DataFile Version 3.0\nrock\n" mode "\nDATASET STRUCTURED_POINTS\n"
    if (number == 0)
        return COPY(
            data,
            START("BINARY") "DIMENSIONS 2 3 2\nSPACING 1 2 2\nORIGIN 0 0 0\n"
                            "POINT_DATA 12\nSCALARS a short 1\nLOOKUP_TABLE default\n" VOXELS);
    if (number == 1)
        return COPY(data,
                    START("ASCII") "DIMENSIONS 3 2 1\nCELL_DATA 2\nCOLOR_SCALARS a 1\n0 0.5\n"
                                   "METADATA\nINFORMATION 0\n\nVECTORS v float\n1 2 3 4 5 6\n");
    return COPY(data,
                START("BINARY") "FIELD f 1\ntime 1 1 int\nabcd\nEXTENT 0 3 0 2 1 2\n"
                                "POINT_DATA 24\nFIELD f 1\na 1 24 unsigned_char\n" VOXELS "\n");
#undef START
}

bool run_vti(const char *data, size_t size)
{
    return open_saved("input.vti", data, size);
}

size_t seed_vti(int number, char *data)
{
#define ARRAY(root, format, inside)                                                                \
    "<VTKFile type='ImageData' " root "><ImageData WholeExtent='0 3 0 2 0 1' Spacing='2 2 2'>"     \
    "<Piece Extent='0 3 0 2 0 1'><CellData><DataArray Name='a' type='Int32' " format ">" inside    \
    "</DataArray></CellData></Piece></ImageData>"
    if (number == 0)
        return COPY(data, ARRAY("", "format='ascii'", "1 2 3 4 5 6") "</VTKFile>");
    if (number == 1)
        return COPY(data, ARRAY("", "format='binary'", "GAAAAA==" VOXELS "ABCDEFGH") "</VTKFile>");
    size_t size =
        COPY(data, ARRAY("compressor='vtkZLibDataCompressor'", "format='appended' offset='0'",
                         "") "<AppendedData encoding='raw'>\n_");
    uint32_t counts[] = {1, 24, 24, 0};
    counts[3] = (uint32_t)add_gzip(data + size + sizeof counts, VOXELS, 24);
    memcpy(data + size, counts, sizeof counts);
    return size + sizeof counts + counts[3];
#undef ARRAY
}

bool run_data_files(const char *data, size_t size)
{
    save("s01.raw", VOXELS, 12);
    save("s02.raw", VOXELS, 12);
    return open_saved(strncmp(data, "NRRD", 4) == 0 ? "input.nhdr" : "input.mhd", data, size);
}

size_t seed_data_files(int number, char *data)
{
    if (number == 0)
        return COPY(data, "NRRD0004\ntype: uchar\nsizes: 2 3 4\nencoding: raw\n"
                          "data file: s%02d.raw 2 1 -1 3\n");
    const size_t size = COPY(data, "DimSize = 4 3 2\nElementType = MET_UCHAR\nElementDataFile = ");
    return size + (number == 1 ? COPY(data + size, "s%.2d.raw\n")
                               : COPY(data + size, "LIST 2D\ns02.raw\n\"s01.raw\" # last\n"));
}
