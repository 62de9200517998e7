/* Self-contained HTML pages. */
#include "output/html.h"

#include "voxflow.h"

#include <string.h>

static const char style[] =
    "body{font:15px/1.5 system-ui,sans-serif;color:#1c2430;background:#fff;max-width:1040px;"
    "margin:2em auto;padding:0 1em}"
    "h1{font-size:1.6em}h2{font-size:1.2em;margin-top:1.8em}p{max-width:48em}"
    "table{border-collapse:collapse;font-variant-numeric:tabular-nums}"
    "th,td{padding:.25em .7em;border-bottom:1px solid #dde2e8;text-align:right}"
    ".name{text-align:left}footer{margin-top:3em;color:#667}"
    "svg{width:510px;max-width:100%;height:auto;font-size:12px}";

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
    for (; *text; text++)
        if (strchr("<>&\"'", *text))
            fprintf(page, "&#%d;", *text);
        else
            fputc(*text, page);
}
