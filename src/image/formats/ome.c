/* The OME-XML in a TIFF's description, by expat. */
#include "image/formats/ome.h"

#include "base/path.h"
#include "base/text.h"
#include "base/units.h"
#include "image/formats/xml.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    vf_ome *ome;
    const char *file_name;
    bool has_pixels, has_pages;
    int64_t plane; /* The latest TiffData starts at this plane. */
    int64_t shift; /* A page's number plus this is its plane's. */
} reader;

static int64_t count_of(const char **attributes, const char *name, int64_t least)
{
    const char *value = vf_xml_attribute(attributes, name);
    const int64_t count = value ? strtoll(value, NULL, 10) : least;
    return VF_MIN(VF_MAX(count, least), VF_MAX_SIDE);
}

static void read_spacing(const char **attributes, vf_ome *ome)
{
    static const char *const keys[][2] = {{"PhysicalSizeX", "PhysicalSizeXUnit"},
                                          {"PhysicalSizeY", "PhysicalSizeYUnit"},
                                          {"PhysicalSizeZ", "PhysicalSizeZUnit"}};
    vf_spacing *spacing = &ome->spacing;
    spacing->key = "OME's PhysicalSize";
    for (int axis = 0; axis < 3; axis++) {
        const char *value = vf_xml_attribute(attributes, keys[axis][0]);
        const char *unit = vf_xml_attribute(attributes, keys[axis][1]);
        if (!value)
            continue;
        unit = unit ? unit : "µm"; /* This is the schema's default. */
        char *end = NULL;
        spacing->axes = VF_MAX(axis + 1, 2); /* A missing length stays 0, which is refused. */
        spacing->lengths[axis] = strtod_l(value, &end, vf_plain_locale());
        spacing->per_metre[axis] = vf_units_per_metre(unit, strlen(unit));
        const bool is_relative = strcmp(unit, "pixel") == 0 || strcmp(unit, "reference frame") == 0;
        spacing->is_only_a_ratio |= is_relative;
        if (!ome->bad_spacing[0] && (*end || (spacing->per_metre[axis] == 0 && !is_relative)))
            vf_text_append(ome->bad_spacing, sizeof ome->bad_spacing, "%s %s", value, unit);
    }
}

static void read_pages(reader *r, const char **attributes)
{
    /* At most one of these axes is longer than 1 in a file that is read. */
    r->plane = count_of(attributes, "FirstZ", 0) + count_of(attributes, "FirstC", 0) +
               count_of(attributes, "FirstT", 0);
    const int64_t shift = r->plane - count_of(attributes, "IFD", 0);
    r->ome->is_shuffled |= r->has_pages && shift != r->shift;
    r->has_pages = true;
    r->shift = shift;
}

static void read_element(void *user, const char *name, const char **attributes)
{
    reader *r = user;
    vf_ome *ome = r->ome;
    name = strchr(name, ':') ? strchr(name, ':') + 1 : name;
    if (strcmp(name, "Pixels") == 0 && ++ome->images == 1) {
        r->has_pixels = true;
        ome->slices = count_of(attributes, "SizeZ", 1);
        ome->channels = count_of(attributes, "SizeC", 1);
        ome->frames = count_of(attributes, "SizeT", 1);
        read_spacing(attributes, ome);
    } else if (strcmp(name, "TiffData") == 0) {
        read_pages(r, attributes);
    } else if (strcmp(name, "UUID") == 0 && ome->first_plane < 0) {
        const char *file_name = vf_xml_attribute(attributes, "FileName");
        if (file_name && strcmp(file_name, r->file_name) == 0)
            ome->first_plane = r->plane;
    } else if (strcmp(name, "BinaryOnly") == 0) {
        ome->is_elsewhere = true;
    }
}

bool vf_ome_is_in(const char *text)
{
    return text[0] != '{' && (strstr(text, "<OME") || strstr(text, ":OME "));
}

vf_status vf_ome_read(vf_context *context, const char *text, const char *path, vf_ome *ome)
{
    *ome = (vf_ome){.slices = 1, .channels = 1, .frames = 1, .first_plane = -1};
    reader r = {ome, .file_name = vf_base_name(path)};
    XML_Parser parser = XML_ParserCreate(NULL);
    if (!parser)
        return VF_FAIL(context, VF_NO_MEMORY, "not enough memory to read the OME-XML of %s", path);
    XML_SetUserData(parser, &r);
    XML_SetStartElementHandler(parser, read_element);
    if (XML_Parse(parser, text, (int)VF_MIN(strlen(text), INT_MAX), true) != XML_STATUS_OK &&
        !r.has_pixels)
        ome->damage = XML_ErrorString(XML_GetErrorCode(parser));
    XML_ParserFree(parser);
    return VF_OK;
}
