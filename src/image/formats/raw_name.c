/* What a raw file's name says about it. */
#include "image/formats/raw_name.h"

#include "base/path.h"
#include "image/mask.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"

bool vf_raw_name_type(const char *path, vf_voxel_type *type)
{
    for (const char *word = vf_base_name(path); *word; word += *word != '\0') {
        const size_t length = strcspn(word, "_-. ");
        if (vf_voxel_type_find(word, length, type))
            return true;
        word += length;
    }
    return false;
}

/* Reads `count` numbers with x, ×, _ or - between them. */
static bool read_sides(const char *text, int count, int64_t size[3])
{
    size[1] = size[2] = 1;
    for (int i = 0; i < count; i++) {
        if (i > 0 && strncmp(text, "\u00d7", 2) == 0)
            text += 2;
        else if (i > 0 && *text && strchr("xX_-", *text))
            text++;
        if (!isdigit((unsigned char)*text))
            return false;
        size[i] = strtoll(text, (char **)&text, 10);
    }
    if (count == 1)
        size[1] = size[2] = size[0];
    return vf_voxel_count(size) >= 1 && vf_voxel_count(size) <= VF_MAX_VOXELS;
}

bool vf_raw_name_size(const char *path, uint64_t voxels, uint64_t modulus, int64_t size[3])
{
    for (int count = 3; count >= 1; count--)
        for (const char *at = vf_base_name(path); *(at += strcspn(at, DIGITS));
             at += strspn(at, DIGITS)) {
            if (!read_sides(at, count, size))
                continue;
            const uint64_t product = (uint64_t)(size[0] * size[1] * size[2]);
            if ((modulus ? product % modulus : product) == voxels)
                return true;
        }
    return false;
}
