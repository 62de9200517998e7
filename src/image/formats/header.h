/* Reads headers of "key = value" or "key: value" lines, as MetaImage and NRRD have them and as
 * people type them. */
#ifndef VF_IMAGE_FORMATS_HEADER_H
#define VF_IMAGE_FORMATS_HEADER_H

#include "image/formats/axes.h"
#include "image/formats/input.h"

#include <limits.h>

typedef struct {
    const char *key, *value;
} vf_header_field;

typedef struct {
    vf_context *context;
    const char *path;
    const vf_input *input;
    char *text;          /* It is cut into keys and values as it is read. */
    char *original;      /* It is a copy that stays uncut. */
    uint64_t length, at; /* `at` is the offset of the next line in the file. */
    int line;
    vf_header_field *fields;
    size_t count;
} vf_header;

/* The caller frees the header, after a failure too. */
vf_status vf_header_open(vf_context *context, const vf_input *input, vf_header *header);
void vf_header_free(vf_header *header);

/* Returns the next line without its comment and outer blanks, or NULL after the last. `*blank`
 * tells an empty line from one that held a comment. */
char *vf_header_next_line(vf_header *header, bool *blank);
bool vf_header_is_comment(const char *text);
/* Splits a line and keeps it. */
vf_status vf_header_add(vf_header *header, char *line);

/* Keys match whatever their case, spaces and underscores. `*value` is NULL if the key is absent;
 * one that is there twice with different values is refused. */
vf_status vf_header_find(const vf_header *header, const char *key, const char **value);
/* These leave their result as it is if the key is absent, unless it is `required`. */
vf_status vf_header_integers(const vf_header *header, const char *key, bool required, int count,
                             int64_t *values);

typedef struct {
    const char *words; /* Bars separate the words for one value. NULL ends a table. */
    int value;
} vf_header_choice;
vf_status vf_header_choose(const vf_header *header, const char *key, bool required,
                           const vf_header_choice *choices, int *value);

/* Reads the keys of the number of axes and of their lengths. */
vf_status vf_header_axes(const vf_header *header, const char *count_key, const char *sizes_key,
                         vf_axes *axes);
/* Sets the image's size from them, or refuses them. */
vf_status vf_header_place_axes(const vf_header *header, vf_axes *axes, vf_image *image);

/* Reads `count` lengths, each with its unit if it has one, and one unit at the end for all. A
 * length without a unit gets a `per_metre` of 0. Returns false if they are not of that form. */
bool vf_header_lengths(const char *text, int count, double *lengths, double *per_metre);

/* Tells whether a value that should name a data file says that a list of them follows. */
bool vf_header_starts_list(const char *value);
/* Returns the line from `value` on as it is in the file, with what looked like a comment. */
const char *vf_header_original(const vf_header *header, const char *value);

#endif
