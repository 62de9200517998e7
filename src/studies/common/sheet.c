/* Writes the numbers and the paragraphs that reports from JSON share. */
#include "studies/common/sheet.h"

vf_length_unit vf_length_unit_of(double voxel_size)
{
    if (isnan(voxel_size))
        return (vf_length_unit){"voxels", 1};
    if (voxel_size < 1e-7)
        return (vf_length_unit){"nm", 1e9 * voxel_size};
    return voxel_size < 1e-4 ? (vf_length_unit){"µm", 1e6 * voxel_size}
                             : (vf_length_unit){"mm", 1e3 * voxel_size};
}

vf_text vf_text_quantity(double value, int digits, const char *unit)
{
    vf_text text = isfinite(value) ? vf_text_number(value, digits) : (vf_text){"none"};
    if (isfinite(value))
        vf_text_append(text.text, sizeof text.text, " %s", unit);
    return text;
}

vf_text vf_text_percent(double share)
{
    vf_text text = vf_text_number(100 * share, 3);
    vf_text_append(text.text, sizeof text.text, "%%");
    return isfinite(share) ? text : (vf_text){"none"};
}

vf_text vf_sheet_length(const vf_sheet *sheet, double voxels)
{
    const vf_length_unit unit = vf_length_unit_of(vf_sheet_number(sheet, "voxel_m"));
    return vf_text_quantity(voxels * unit.per_voxel, 3, unit.name);
}

const json_t *vf_sheet_axis(const vf_sheet *sheet, int axis)
{
    return json_object_get(json_object_get(sheet->result, "axes"), vf_json_axis_key(axis));
}

static void read_size(const json_t *list, int64_t size[3])
{
    for (size_t axis = 0; axis < 3; axis++)
        size[axis] = json_integer_value(json_array_get(list, axis));
}

void vf_sheet_grid(const vf_sheet *sheet, int64_t size[3])
{
    read_size(json_object_get(json_object_get(sheet->result, "sample"), "grid"), size);
}

void vf_sheet_describe_sample(const vf_sheet *sheet)
{
    const json_t *sample = json_object_get(sheet->result, "sample");
    const json_t *given = json_object_get(sheet->result, "voxel_sides_m");
    const json_t *crop = json_object_get(sheet->result, "crop");
    int64_t size[3], corner[3];
    double sides[3];
    read_size(json_object_get(sheet->result, "size"), size);
    for (size_t axis = 0; axis < 3; axis++) {
        sides[axis] = json_number_value(json_array_get(given, axis));
        corner[axis] = json_integer_value(json_array_get(json_array_get(crop, axis), 0));
    }
    fprintf(sheet->page, "<p>The sample has %lld × %lld × %lld voxels", (long long)size[0],
            (long long)size[1], (long long)size[2]);
    if (sides[0] > 0 && sides[0] == sides[1] && sides[1] == sides[2])
        fprintf(sheet->page, " of %.6g %s", vf_length_unit_of(sides[0]).per_voxel,
                vf_length_unit_of(sides[0]).name);
    if (corner[0] || corner[1] || corner[2])
        fprintf(sheet->page, ", from voxel (%lld, %lld, %lld) of the image", (long long)corner[0],
                (long long)corner[1], (long long)corner[2]);
    if (sides[0] > 0)
        fprintf(sheet->page, ", and measures %.4g × %.4g × %.4g mm",
                1e3 * sides[0] * (double)size[0], 1e3 * sides[1] * (double)size[1],
                1e3 * sides[2] * (double)size[2]);
    fputs(". ", sheet->page);
    vf_html_text(sheet->page, vf_json_get_text(sample, "description"));
    fputs("</p>\n", sheet->page);
}

typedef struct {
    vf_sheet sheet;
    const vf_sheet_layout *layout;
} report;

static vf_status write_page(vf_context *context, FILE *page, void *user)
{
    const report *r = user;
    const vf_sheet sheet = {context, page, r->sheet.result, r->sheet.folder};
    const json_t *warnings = json_object_get(sheet.result, "warnings");
    char title[PATH_MAX] = "";
    vf_text_append(title, sizeof title, "%s %s", r->layout->title,
                   vf_json_get_text(sheet.result, "image"));
    vf_html_begin(page, title);
    vf_sheet_describe_sample(&sheet);
    for (size_t i = 0; i < json_array_size(warnings); i++)
        vf_html_warnings(page, (const char *[]){json_string_value(json_array_get(warnings, i))}, 1);
    VF_TRY(r->layout->write_sections(&sheet));
    fputs("<h2>Methods</h2>\n", page);
    r->layout->write_methods(&sheet);
    vf_html_end(page);
    return VF_OK;
}

vf_status vf_sheet_write(vf_context *context, const char *folder, const json_t *result,
                         const vf_sheet_layout *layout)
{
    const vf_path path = vf_path_of(folder, "report.html");
    VF_TRY(vf_file_write(context, path.text, write_page,
                         &(report){{.result = result, .folder = folder}, layout}));
    vf_note(context, "wrote %s", path.text);
    return VF_OK;
}
