/* libFuzzer's entry points. VOXFLOW_FUZZ names the target, whose seeds are written to corpus/. */
#include "fuzz/targets.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const fuzz_target *target = fuzz_targets;

int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
    const char *name = getenv("VOXFLOW_FUZZ");
    while (target->name && (!name || strcmp(target->name, name) != 0))
        target++;
    for (const fuzz_target *known = fuzz_targets; !target->name && known->name; known++)
        puts(known->name);
    if (!target->name)
        exit(name != NULL);
    for (int number = 0; number < SEEDS; number++) {
        char data[2 * MAX_SEED_BYTES], path[32];
        snprintf(path, sizeof path, "corpus/seed-%d", number);
        FILE *file = fopen(path, "wbe");
        if (file) {
            fwrite(data, 1, target->seed(number, data), file);
            fclose(file);
        }
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = calloc(size + 1, 1);
    target->run(memcpy(text, data, size), size);
    free(text);
    return 0;
}
