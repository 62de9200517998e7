/* Numbers as messages show them. Pass `vf_text_count(n).text` straight to a printf. */
#ifndef VF_BASE_TEXT_H
#define VF_BASE_TEXT_H

#include "base/context.h"

typedef struct {
    char text[72];
} vf_text;

vf_text vf_text_count(uint64_t count);            /* 64,000,000 */
vf_text vf_text_number(double value, int digits); /* 0.065, 1,881 or 1.86e-12 */
vf_text vf_text_bytes(double bytes);              /* 1.24 GB */
vf_text vf_text_size(const int64_t size[3]);      /* 400x400x300 */
vf_text vf_text_crop(const vf_crop *crop);        /* 0:100,0:100,50:150 */

/* Adds to the string in `text`, cutting what does not fit in `capacity` bytes. */
VF_PRINTF(3) void vf_text_append(char *text, size_t capacity, const char *format, ...);
/* Sets `*copy` to a copy for free(), or to NULL if memory runs out. */
vf_status vf_text_copy(vf_context *context, const char *text, char **copy);

#endif
