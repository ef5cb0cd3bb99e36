#include "base/edit_distance.h"
#include "tests/unit/unit.h"

enum { MAX_LENGTH = 200 };

static Str random_text(uint64_t *seed)
{
    Buf text = buf_new(test_arena);
    for (uint64_t left = unit_random(seed, MAX_LENGTH); left > 0; left--)
        buf_add_byte(&text, "aabc\xe9"[unit_random(seed, 5)]);
    return buf_str(&text);
}

static size_t distance_by_table(Str a, Str b, bool counts_swaps)
{
    static size_t table[MAX_LENGTH + 1][MAX_LENGTH + 1];
    for (size_t i = 0; i <= a.len; i++)
        for (size_t j = 0; j <= b.len; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0)
                best = MIN_OF(table[i - 1][j - 1] + (a.ptr[i - 1] != b.ptr[j - 1]),
                              MIN_OF(table[i - 1][j], table[i][j - 1]) + 1);
            if (counts_swaps && i > 1 && j > 1 && a.ptr[i - 1] == b.ptr[j - 2] &&
                a.ptr[i - 2] == b.ptr[j - 1])
                best = MIN_OF(best, table[i - 2][j - 2] + 1);
            table[i][j] = best;
        }
    return table[a.len][b.len];
}

static void distances_equal_those_of_a_full_table(void **state)
{
    uint64_t seed = 3;
    for (int i = 0; i < 600; i++) {
        Str a = random_text(&seed), b = random_text(&seed);
        EditDistance from = edit_distance_from(test_arena, a);
        from.counts_swaps = i % 2;
        assert_int_equal(edit_distance_to(&from, b), distance_by_table(a, b, from.counts_swaps));
    }
}

static void a_swap_is_one_edit_and_the_limit_caps_the_rest(void **state)
{
    assert_int_equal(edit_distance_within(STR("CHECK"), STR("CHEKC"), 1), 1);
    assert_int_equal(edit_distance_within(STR("CHECK"), STR("other"), 2), 3);
    assert_int_equal(edit_distance_within(STR(""), STR("ab"), 2), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(distances_equal_those_of_a_full_table),
        UNIT(a_swap_is_one_edit_and_the_limit_caps_the_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
