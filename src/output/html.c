/* Writes self-contained HTML pages. */
#include "output/html.h"

#include "base/path.h"
#include "base/printable.h"
#include "base/text.h"
#include "image/ranges.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

static const char style[] =
    "body{font:15px/1.5 system-ui,sans-serif;color:#1c2430;background:#fff;max-width:1040px;"
    "margin:2em auto;padding:0 1em}"
    "h1{font-size:1.6em}h2{font-size:1.2em;margin-top:1.8em}p{max-width:48em}"
    "table{border-collapse:collapse;font-variant-numeric:tabular-nums}"
    "th,td{padding:.25em .7em;border-bottom:1px solid #dde2e8;text-align:right}"
    ".name{text-align:left}footer{margin-top:3em;color:#667}"
    "svg{width:510px;max-width:100%;height:auto;vertical-align:top}"
    ".warning{border-left:3px solid "
    "#e69f00;padding-left:.8em;color:#445}h1,.name{overflow-wrap:anywhere}"
    "td:not(.name){white-space:nowrap}"
    ".slices{display:flex;gap:12px;align-items:flex-start}figure{margin:0}"
    ".slices figure{min-width:0}.even figure{flex:1 1 0;max-width:560px}table{margin:.8em 0}"
    "img{width:100%;display:block}figcaption{font-size:13px;color:#556;margin-bottom:1.2em}"
    "pre{background:#f4f6f8;padding:1em;overflow:auto}";

void vf_html_begin(FILE *page, const char *title)
{
    fputs("<!doctype html>\n<html lang=\"en\">\n<head><meta charset=\"utf-8\">"
          "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\"><title>",
          page);
    vf_html_text(page, title);
    fprintf(page, "</title>\n<style>%s</style></head>\n<body>\n<h1>", style);
    vf_html_text(page, title);
    fputs("</h1>\n", page);
}

void vf_html_end(FILE *page)
{
    fprintf(page, "<footer>Made by voxflow %s</footer>\n</body>\n</html>\n", vf_version());
}

void vf_html_text(FILE *page, const char *text)
{
    while (*text)
        if (strchr("<>&\"'", *text))
            fprintf(page, "&#%d;", *text++);
        else if (strchr("\n\t", *text))
            fputc(*text++, page);
        else
            fputs(vf_printable_next(&text).text, page);
}

void vf_html_cell(FILE *page, int digits, double value)
{
    fprintf(page, "<td>%s", isfinite(value) ? vf_text_number(value, digits).text : "–");
}

void vf_html_error_cell(FILE *page, bool has_path, bool converged, double error)
{
    if (!has_path)
        fputs("<td>no path", page);
    else if (converged)
        fprintf(page, "<td>%.2g%%", 100 * error);
    else
        fputs("<td><b>not converged</b>", page);
}

void vf_html_values_row(FILE *page, const vf_value_range *values, size_t count)
{
    fputs("<tr><td class=name>", page);
    for (size_t i = 0; i < count; i++)
        fprintf(page, "%s%s", i ? ", " : "", vf_text_range(values[i]).text);
}

void vf_html_tensor(FILE *page, const double tensor[3][3])
{
    fputs("<table><tr><th><th>x<th>y<th>z\n", page);
    for (int i = 0; i < 3; i++) {
        fprintf(page, "<tr><td class=name>%c", 'x' + i);
        for (int j = 0; j < 3; j++)
            vf_html_cell(page, 4, tensor[i][j]);
    }
    fputs("</table>\n", page);
}

void vf_html_warnings(FILE *page, const char *const *warnings, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        fputs("<p class=warning>", page);
        vf_html_text(page, warnings[i]);
        fputs("</p>\n", page);
    }
}

vf_status vf_html_picture(vf_context *context, FILE *page, const char *path,
                          const char *description)
{
    static const char base64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    FILE *file = fopen(path, "rbe");
    if (!file)
        return VF_FAIL(context, VF_DISK_FAILURE, "cannot read %s: %s", path, strerror(errno));
    fprintf(page, "<img alt='%s' src='data:image/%s;base64,", description,
            vf_has_suffix(path, ".svg") ? "svg+xml" : "png");
    for (size_t count = 3; count == 3;) {
        unsigned char bytes[3] = {0};
        count = fread(bytes, 1, sizeof bytes, file);
        const unsigned bits = (unsigned)bytes[0] << 16 | (unsigned)bytes[1] << 8 | bytes[2];
        for (size_t i = 0; i < 4 && count > 0; i++)
            fputc(i <= count ? base64[bits >> (18 - 6 * i) & 63] : '=', page);
    }
    fclose(file);
    fputs("'>", page);
    return VF_OK;
}

void vf_html_fact(FILE *page, const char *name, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    fprintf(page, "<tr><td class=name>%s<td class=name>", name);
    vfprintf(page, format, values);
    fputc('\n', page);
    va_end(values);
}

vf_status vf_html_figure(vf_context *context, FILE *page, const char *path, const char *format, ...)
{
    char caption[600];
    va_list values;
    va_start(values, format);
    vsnprintf(caption, sizeof caption, format, values);
    va_end(values);
    fputs("<figure>", page);
    VF_TRY(vf_html_picture(context, page, path, "a picture, which its caption describes"));
    fprintf(page, "<figcaption>%s</figcaption></figure>\n", caption);
    return VF_OK;
}
