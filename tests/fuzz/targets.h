/* Each parser as a function of any bytes, which aborts if the parser breaks a promise. libFuzzer
 * drives them in scripts/fuzz, and seeded mutations in test_parsers. They write to the current
 * folder. */
#ifndef VF_TESTS_FUZZ_TARGETS_H
#define VF_TESTS_FUZZ_TARGETS_H

#include <stdbool.h>
#include <stddef.h>

#define MAX_SEED_BYTES 8192

typedef struct {
    const char *name; /* NULL ends the table */
    /* Returns whether the input was accepted. It has a NUL after its end. */
    bool (*run)(const char *data, size_t size);
    /* Writes a valid input, of which there are three, and returns its size. */
    size_t (*seed)(int number, char *data);
} fuzz_target;

enum { SEEDS = 3 };
extern const fuzz_target fuzz_targets[];

#endif
