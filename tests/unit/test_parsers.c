/* Every parser on seeded damage to valid input; tests/fuzz/targets.c has what they must keep to. */
#include "base/random.h"
#include "fuzz/targets.h"
#include "support/support.h"

enum { MUTANTS = 1500 };

static size_t mutate(char *data, size_t size, uint64_t *random)
{
    static const char *const pieces[] = {"0", "-1", "99999999999", "1e400", "nan",
                                         ",", " ",  "\r\n",        "\"",    "#"};
    const char *piece = pieces[vf_random_bits(random) % COUNT(pieces)];
    const size_t at = vf_random_bits(random) % (size + 1), length = strlen(piece);
    switch (vf_random_bits(random) % 8) {
    case 0:
        return at;
    case 1:
    case 2:
        memmove(data + at + length, data + at, size - at);
        for (size_t i = 0; i < length; i++)
            data[at + i] = piece[i];
        return size + length;
    case 3:
        memmove(data + at, data + at + 1, size - at);
        return size - (at < size);
    default:
        data[at] = (char)(data[at] ^ 1 << vf_random_bits(random) % 8);
        return size;
    }
}

static void seeds_are_accepted_and_mutants_do_no_harm(void **state)
{
    for (const fuzz_target *target = fuzz_targets; target->name; target++) {
        int refused = 0;
        uint64_t random = 1;
        for (int number = 0; number < SEEDS; number++) {
            char seed[2 * MAX_SEED_BYTES] = "", data[sizeof seed];
            const size_t seed_size = target->seed(number, seed);
            seed[seed_size] = '\0';
            if (!target->run(seed, seed_size))
                fail_msg("%s refuses its seed %d", target->name, number);
            for (int i = 0; i < MUTANTS / SEEDS; i++) {
                size_t size = seed_size;
                memcpy(data, seed, size + 1);
                for (int changes = 1 + i % 3; changes > 0; changes--)
                    size = mutate(data, size, &random);
                data[size] = '\0';
                refused += !target->run(data, size);
            }
        }
        print_message("%s: %d of %d refused\n", target->name, refused, MUTANTS);
        assert_true(refused < MUTANTS);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(seeds_are_accepted_and_mutants_do_no_harm)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
