/* Chooses one of the things in a file. */
#include "image/formats/candidates.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LISTED = 10 };

vf_status vf_candidates_add(vf_context *context, vf_candidates *list, const char *name,
                            vf_standing standing, const char *about)
{
    VF_TRY(VF_GROW(context, list->items, list->count, "a list of what a file holds"));
    vf_candidate *item = &list->items[list->count++];
    *item = (vf_candidate){.standing = standing};
    vf_text_append(item->about, sizeof item->about, "%s", about);
    return vf_text_copy(context, name, &item->name);
}

void vf_candidates_free(vf_candidates *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].name);
    free(list->items);
}

static bool is_named(const char *name, const char *wanted, size_t length)
{
    return strncmp(name, wanted, length) == 0 &&
           (!name[length] || strcmp(name + length, ".npy") == 0);
}

bool vf_candidates_find(const vf_candidates *list, const char *wanted, size_t *found)
{
    wanted += strspn(wanted, "/");
    size_t length = strlen(wanted), endings = 0;
    while (length > 0 && wanted[length - 1] == '/')
        length--;
    for (size_t i = 0; i < list->count; i++) {
        const char *name = list->items[i].name;
        if (is_named(name, wanted, length)) {
            *found = i;
            return true;
        }
        while ((name = strchr(name, '/')))
            if (is_named(++name, wanted, length) && endings++ == 0)
                *found = i;
    }
    return endings == 1;
}

typedef struct {
    char text[VF_MESSAGE_SIZE / 2];
    size_t count;
} listing;

/* Lists those from a standing on, the best first, but for the one at `except`. */
static listing list_from(const vf_candidates *list, vf_standing least, size_t except)
{
    listing out = {0};
    for (int standing = VF_LIKELY; standing >= (int)least; standing--)
        for (size_t i = 0; i < list->count; i++) {
            const vf_candidate *item = &list->items[i];
            if ((int)item->standing == standing && i != except && out.count++ < MOST_LISTED)
                vf_text_append(out.text, sizeof out.text, "%s%s (%s)", out.count > 1 ? ", " : "",
                               item->name, item->about);
        }
    if (out.count > MOST_LISTED)
        vf_text_append(out.text, sizeof out.text, " and %zu more", out.count - MOST_LISTED);
    return out.count ? out : (listing){"nothing", 0};
}

vf_status vf_candidates_choose(vf_context *context, const vf_candidates *list, const char *path,
                               const char *wanted, size_t *chosen)
{
    if (*wanted)
        return vf_candidates_find(list, wanted, chosen)
                   ? VF_OK
                   : VF_FAIL(context, VF_BAD_INPUT, "%s has no single '%s'; it holds %s", path,
                             wanted, list_from(list, VF_ONLY_BY_NAME, SIZE_MAX).text);
    vf_standing best = VF_ONLY_BY_NAME;
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].standing > best)
            best = list->items[ *chosen = i].standing;
    const listing rivals = list_from(list, best, SIZE_MAX);
    if (best == VF_ONLY_BY_NAME)
        return VF_FAIL(context, VF_BAD_INPUT, "%s has no %s; it holds %s", path,
                       list->are_meshes ? ".stl or .obj mesh" : "volume or picture", rivals.text);
    if (rivals.count > 1)
        return VF_FAIL(context, VF_BAD_INPUT, "%s holds %s; choose one%s as in %s/%s", path,
                       rivals.text, list->are_meshes ? "" : " with --dataset, or", path,
                       list->items[*chosen].name);
    const listing others = list_from(list, VF_POSSIBLE, *chosen);
    if (others.count > 0)
        vf_note(context, "reading %s of %s, which also holds %s", list->items[*chosen].name, path,
                others.text);
    return VF_OK;
}
