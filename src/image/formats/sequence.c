/* Picks the numbered slices out of a folder's names, and puts them in order. */
#include "image/formats/sequence.h"

#include "base/path.h"
#include "base/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
enum { GAPS_NAMED = 6 };

bool vf_name_is_picture(const char *name)
{
    return name[0] != '.' && (vf_has_suffix(name, ".tif") || vf_has_suffix(name, ".tiff") ||
                              vf_has_suffix(name, ".png") || vf_has_suffix(name, ".bmp"));
}

/* A name's pattern is its letters in either case, with a mark for each number. */
static int next_of_pattern(const char **name)
{
    const size_t digits = strspn(*name, DIGITS);
    const int symbol = digits ? '0' : tolower((unsigned char)**name);
    *name += digits ? digits : **name != '\0';
    return symbol;
}

static int compare_patterns(const char *a, const char *b)
{
    for (int x, y; *a || *b;)
        if ((x = next_of_pattern(&a)) != (y = next_of_pattern(&b)))
            return x - y;
    return 0;
}

/* Finds the first number in which two names of one pattern differ, and returns its place among
 * their numbers, or −1. */
static int first_difference(const char *a, const char *b, uint64_t numbers[2])
{
    for (int place = 0;; place++) {
        a += strcspn(a, DIGITS);
        b += strcspn(b, DIGITS);
        if (!*a)
            return -1;
        numbers[0] = strtoull(a, (char **)&a, 10);
        numbers[1] = strtoull(b, (char **)&b, 10);
        if (numbers[0] != numbers[1])
            return place;
    }
}

/* Pictures come first, each pattern together and in the order of its numbers. */
static int compare_names(const void *first, const void *second)
{
    const char *a = *(char *const *)first, *b = *(char *const *)second;
    uint64_t numbers[2];
    int order = vf_name_is_picture(b) - vf_name_is_picture(a);
    if (order == 0)
        order = compare_patterns(a, b);
    if (order == 0 && first_difference(a, b, numbers) >= 0)
        order = numbers[0] < numbers[1] ? -1 : 1;
    return order ? order : strcmp(a, b);
}

static vf_status check_numbers(vf_context *context, const char *folder, char **names,
                               vf_sequence *sequence)
{
    uint64_t numbers[2];
    const int place = first_difference(names[0], names[sequence->count - 1], numbers);
    int gaps = 0;
    for (size_t i = 1; i < sequence->count; i++) {
        if (place < 0 || first_difference(names[i - 1], names[i], numbers) != place)
            return VF_FAIL(
                context, VF_BAD_INPUT,
                "in %s, %s and %s have the same slice number; keep one series in the folder",
                folder, names[i - 1], names[i]);
        if (numbers[1] - numbers[0] == 1 || ++gaps > GAPS_NAMED)
            continue;
        vf_text_append(sequence->gaps, sizeof sequence->gaps, "%s%" PRIu64, gaps > 1 ? ", " : "",
                       numbers[0] + 1);
        if (numbers[1] - numbers[0] > 2)
            vf_text_append(sequence->gaps, sizeof sequence->gaps, " to %" PRIu64, numbers[1] - 1);
    }
    if (gaps > GAPS_NAMED)
        vf_text_append(sequence->gaps, sizeof sequence->gaps, " and in %d more places",
                       gaps - GAPS_NAMED);
    return VF_OK;
}

static void reverse(char **names, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        char *kept = names[i];
        names[i] = names[count - 1 - i];
        names[count - 1 - i] = kept;
    }
}

vf_status vf_sequence_find(vf_context *context, const char *folder, char **names, size_t count,
                           vf_sequence *sequence)
{
    *sequence = (vf_sequence){0};
    if (count > 0)
        qsort(names, count, sizeof *names, compare_names);
    struct {
        size_t first, count;
    } largest = {0}, rival = {0};
    for (size_t first = 0, end; first < count && vf_name_is_picture(names[first]); first = end) {
        for (end = first + 1; end < count && vf_name_is_picture(names[end]) &&
                              compare_patterns(names[first], names[end]) == 0;)
            end++;
        if (end - first > largest.count) {
            rival = largest;
            largest.first = first;
            largest.count = end - first;
        } else if (end - first > rival.count) {
            rival.first = first;
            rival.count = end - first;
        }
    }
    if (largest.count == 0)
        return VF_FAIL(context, VF_BAD_INPUT, "%s is a folder without TIFF, PNG or BMP slices",
                       folder);
    if (2 * rival.count > largest.count)
        return VF_FAIL(
            context, VF_BAD_INPUT,
            "%s has %zu named like %s and %zu like %s; keep one numbered series in the folder",
            folder, largest.count, names[largest.first], rival.count, names[rival.first]);
    reverse(names + largest.first, largest.count); /* These two move the slices to the front. */
    reverse(names, largest.first + largest.count);
    sequence->count = largest.count;
    return check_numbers(context, folder, names, sequence);
}
