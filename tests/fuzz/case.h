/* The reader of case files as a fuzz target; targets.h says what these two do. */
#ifndef VF_TESTS_FUZZ_CASE_H
#define VF_TESTS_FUZZ_CASE_H

#include <stdbool.h>
#include <stddef.h>

/* The input is a case, and then a setting after each form feed. */
bool fuzz_run_case(const char *data, size_t size);
size_t fuzz_seed_case(int number, char *data);

#endif
