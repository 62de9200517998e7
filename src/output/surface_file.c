/* Writes VTK's XML PolyData, with appended raw data and 64-bit sizes. */
#include "output/surface_file.h"

#include "base/file.h"

#include <inttypes.h>

typedef struct {
    const vf_facets *facets;
    const char *remark;
} contents;

static vf_status write_contents(vf_context *context, FILE *stream, void *user)
{
    (void)context;
    const vf_facets *f = ((const contents *)user)->facets;
    const struct {
        const char *before, *attributes;
        const void *data; /* The facets' ends have none, and are counted out. */
        uint64_t bytes;
    } arrays[] = {{"<Points>", "type=\"Float64\" NumberOfComponents=\"3\"", f->points,
                   f->point_count * sizeof *f->points},
                  {"</Points>\n<Polys>", "type=\"Int32\" Name=\"connectivity\"", f->facets,
                   f->facet_count * sizeof *f->facets},
                  {"", "type=\"Int32\" Name=\"offsets\"", NULL, f->facet_count * sizeof(uint32_t)},
                  {"</Polys>\n<CellData Scalars=\"pressure\">",
                   "type=\"Float32\" Name=\"pressure\"", f->pressures,
                   f->facet_count * sizeof *f->pressures},
                  {"", "type=\"UInt8\" Name=\"body\"", f->bodies, f->facet_count}};
    fprintf(stream,
            "<?xml version=\"1.0\"?>\n<!-- %s -->\n<VTKFile type=\"PolyData\" version=\"1.0\" "
            "byte_order=\"LittleEndian\" header_type=\"UInt64\">\n<PolyData>\n"
            "<Piece NumberOfPoints=\"%" PRIu64 "\" NumberOfPolys=\"%" PRIu64 "\">\n",
            ((const contents *)user)->remark, f->point_count, f->facet_count);
    for (uint64_t i = 0, offset = 0; i < VF_COUNT(arrays);
         offset += sizeof offset + arrays[i++].bytes)
        fprintf(stream, "%s<DataArray %s format=\"appended\" offset=\"%" PRIu64 "\"/>\n",
                arrays[i].before, arrays[i].attributes, offset);
    fputs("</CellData>\n</Piece>\n</PolyData>\n<AppendedData encoding=\"raw\">_", stream);
    for (size_t i = 0; i < VF_COUNT(arrays); i++) {
        fwrite(&arrays[i].bytes, sizeof arrays[i].bytes, 1, stream);
        if (arrays[i].data)
            fwrite(arrays[i].data, 1, arrays[i].bytes, stream);
        for (uint32_t end = 4; !arrays[i].data && end <= 4 * f->facet_count; end += 4)
            fwrite(&end, sizeof end, 1, stream);
    }
    fputs("\n</AppendedData>\n</VTKFile>\n", stream);
    return VF_OK;
}

vf_status vf_facets_write(vf_context *context, const char *path, const vf_facets *facets,
                          const char *remark)
{
    return vf_file_write(context, path, write_contents, &(contents){facets, remark});
}
