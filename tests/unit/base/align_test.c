#include "base/align.h"
#include "tests/unit/unit.h"

typedef struct {
    Str first, second;
    Buf asked; /* Each pair of indices, when first compared. */
    bool *was_asked;
    size_t comparisons;
} Letters;

static Letters letters_of(Str first, Str second)
{
    return (Letters){first, second, buf_new(test_arena),
                     NEW_ARRAY(test_arena, bool, first.len *second.len)};
}

static bool same_letter(void *context, size_t first, size_t second)
{
    Letters *letters = context;
    assert_true(first < letters->first.len && second < letters->second.len);
    bool *was_asked = &letters->was_asked[first * letters->second.len + second];
    if (!*was_asked)
        buf_add(&letters->asked, (Str){(const char *)(size_t[]){first, second}, 2 * sizeof first});
    *was_asked = true;
    letters->comparisons++;
    return letters->first.ptr[first] == letters->second.ptr[second];
}

static Str pairs_text(AlignPairs pairs)
{
    Buf out = buf_new(test_arena);
    vec_each (pair, &pairs)
        buf_printf(&out, "%zu=%zu ", pair->first, pair->second);
    return buf_str(&out);
}

static Str aligned(Letters *letters)
{
    AlignPairs pairs;
    assert_true(align_lists(test_arena, letters->first.len, letters->second.len, same_letter,
                            letters, SIZE_MAX, &pairs));
    return pairs_text(pairs);
}

/* The algorithm as Myers published it, each diagonal carrying its whole path. */
static Str aligned_by_the_book(Letters *letters)
{
    long n = letters->first.len, m = letters->second.len;
    long *furthest = NEW_ARRAY(test_arena, long, 2 * (n + m) + 3) + n + m + 1;
    Str *paths = NEW_ARRAY(test_arena, Str, 2 * (n + m) + 3) + n + m + 1;
    for (long d = 0;; d++) {
        for (long k = -d; k <= d; k += 2) {
            bool down = k == -d || (k != d && furthest[k - 1] < furthest[k + 1]);
            long x = down ? furthest[k + 1] : furthest[k - 1] + 1;
            Str path = paths[down ? k + 1 : k - 1];
            for (; x < n && x - k < m && same_letter(letters, x, x - k); x++)
                path = str_format(test_arena, "%.*s%ld=%ld ", STR_ARG(path), x, x - k);
            furthest[k] = x;
            paths[k] = path;
            if (x >= n && x - k >= m)
                return path;
        }
    }
}

static Str random_word(uint64_t *seed, size_t longest, size_t alphabet)
{
    Buf word = buf_new(test_arena);
    for (size_t left = unit_random(seed, longest + 1); left > 0; left--)
        buf_add_byte(&word, 'a' + unit_random(seed, alphabet));
    return buf_str(&word);
}

static void ties_pair_the_later_item_of_the_first_list(void **state)
{
    Letters letters = letters_of(STR("ab"), STR("ba"));
    assert_str(aligned(&letters), "1=0 ");
}

static void pairs_and_comparisons_are_those_of_the_published_algorithm(void **state)
{
    uint64_t seed = 1;
    for (int run = 0; run < 3000; run++) {
        size_t longest = run % 100 == 0 ? 300 : 9, alphabet = 1 + unit_random(&seed, 12);
        Str first = random_word(&seed, longest, alphabet);
        Str second = random_word(&seed, longest, alphabet);
        Letters ours = letters_of(first, second), book = letters_of(first, second);
        assert_str(aligned(&ours), str_c(test_arena, aligned_by_the_book(&book)));
        assert_true(str_eq(buf_str(&ours.asked), buf_str(&book.asked)));
    }
}

static void tracing_back_costs_less_than_two_more_searches(void **state)
{
    enum { LENGTH = 1000 };
    Buf first = buf_new(test_arena), second = buf_new(test_arena);
    buf_add_repeated(&first, 'a', LENGTH);
    buf_add_repeated(&second, 'b', LENGTH);
    Letters letters = letters_of(buf_str(&first), buf_str(&second));
    assert_str(aligned(&letters), "");
    assert_true(letters.comparisons < 3 * LENGTH * LENGTH);
}

static void a_short_list_against_a_long_one_takes_few_comparisons(void **state)
{
    Buf many = buf_new(test_arena);
    buf_add_repeated(&many, 'x', 50000);
    buf_add_byte(&many, 'b');
    Letters letters = letters_of(STR("ab"), buf_str(&many));
    assert_str(aligned(&letters), "1=50000 ");
    assert_true(letters.comparisons < 20 * many.len);
}

static void the_search_gives_up_after_its_steps(void **state)
{
    Buf first = buf_new(test_arena), second = buf_new(test_arena);
    buf_add_repeated(&first, 'a', 1000);
    buf_add_repeated(&second, 'b', 1000);
    Letters letters = letters_of(buf_str(&first), buf_str(&second));
    AlignPairs pairs;
    assert_false(align_lists(test_arena, 1000, 1000, same_letter, &letters, 10000, &pairs));
    assert_true(letters.comparisons <= 10000);
}

static AlignKeys keys_of(Str word)
{
    AlignKeys keys = {0};
    for (size_t i = 0; i < word.len; i++)
        vec_push(test_arena, &keys, (unsigned char)word.ptr[i]);
    return keys;
}

static void keys_give_the_pairs_of_the_search(void **state)
{
    uint64_t seed = 2;
    for (int run = 0; run < 300; run++) {
        size_t alphabet = 1 + unit_random(&seed, run % 2 ? 4 : 150);
        Str first = random_word(&seed, 400, alphabet), second = random_word(&seed, 400, alphabet);
        Letters letters = letters_of(first, second);
        assert_str(pairs_text(align_keys(test_arena, keys_of(first), keys_of(second))),
                   str_c(test_arena, aligned(&letters)));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(ties_pair_the_later_item_of_the_first_list),
        UNIT(pairs_and_comparisons_are_those_of_the_published_algorithm),
        UNIT(tracing_back_costs_less_than_two_more_searches),
        UNIT(a_short_list_against_a_long_one_takes_few_comparisons),
        UNIT(the_search_gives_up_after_its_steps),
        UNIT(keys_give_the_pairs_of_the_search),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
