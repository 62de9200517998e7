/* The warnings of a study of sub-cubes, in which hundreds of cubes may say nearly the same. */
#include "studies/batch/rev_warnings.h"

#include "base/memory.h"
#include "base/text.h"
#include "studies/batch/entry.h"
#include "studies/common/sample.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *text;
    const vf_batch_entry *first, *latest;
    size_t cubes;
} warning_kind;

static vf_status warn(vf_context *context, vf_batch_result *result, const char *text)
{
    return vf_warning_issue(context, text, result, &result->warnings, &result->warning_count);
}

static const char *past_number(const char *text)
{
    return isdigit((unsigned char)*text) ? text + strspn(text, "0123456789.,") : text;
}

static bool differ_only_in_numbers(const char *one, const char *other)
{
    for (;; one++, other++) {
        one = past_number(one);
        other = past_number(other);
        if (*one != *other || !*one)
            return *one == *other;
    }
}

static void count(warning_kind *kinds, const vf_batch_entry *cube, const char *text)
{
    warning_kind *kind = kinds;
    while (kind->text && !differ_only_in_numbers(kind->text, text))
        kind++;
    if (!kind->text)
        *kind = (warning_kind){text, .first = cube};
    kind->cubes += kind->latest != cube;
    kind->latest = cube;
}

/* What is said of the whole image is repeated in each cube's result. */
static bool was_given(const vf_batch_result *result, const char *text)
{
    for (size_t i = 0; i < result->warning_count; i++)
        if (strcmp(result->warnings[i], text) == 0)
            return true;
    return false;
}

vf_status vf_rev_warn_of_cubes(vf_context *context, vf_batch_result *result)
{
    size_t most = 0;
    for (size_t i = 0; i < result->count; i++)
        most += 1 + vf_entry_view_of(result->entries[i]).warning_count;
    warning_kind *kinds = NULL;
    VF_TRY(VF_ALLOCATE(context, kinds, most + 1, "a list of warnings"));
    /* The largest cubes come last. They matter most, so they give the examples. */
    for (size_t i = result->count; i-- > 0;) {
        const vf_batch_entry *cube = result->entries[i];
        const vf_entry_view view = vf_entry_view_of(cube);
        for (size_t j = 0; j < view.warning_count; j++)
            if (!was_given(result, view.warnings[j]))
                count(kinds, cube, view.warnings[j]);
        if (cube->problem)
            count(kinds, cube, cube->problem);
    }
    vf_status status = VF_OK;
    for (const warning_kind *kind = kinds; kind->text && status == VF_OK; kind++) {
        char text[VF_MESSAGE_SIZE] = "";
        vf_text_append(text, sizeof text, "%zu of %zu cubes, up to a side of %lld, such as %s: %s",
                       kind->cubes, result->count, (long long)kind->first->cube,
                       vf_text_crop(&kind->first->crop).text, kind->text);
        status = warn(context, result, text);
    }
    free(kinds);
    return status;
}
