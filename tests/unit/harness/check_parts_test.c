/* The CHECK engine's fast routines, each against the slow and obvious way. */
#include "harness/check/blanks.h"
#include "harness/check/claims.h"
#include "harness/check/format.h"
#include "harness/check/lines.h"
#include "harness/regex/haystack.h"
#include "tests/unit/unit.h"

static Str random_text(uint64_t *seed, size_t length, const char *alphabet)
{
    char *text = arena_alloc_raw(test_arena, length);
    for (size_t i = 0, choices = strlen(alphabet); i < length; i++)
        text[i] = alphabet[unit_random(seed, choices)];
    return (Str){text, length};
}

static Str rewrite_slowly(Str text, bool strict)
{
    Buf out = buf_new(test_arena);
    for (size_t i = 0; i < text.len; i++) {
        if (str_starts_with(str_skip(text, i), STR("\r\n")))
            continue;
        if (strict || !char_is_blank(text.ptr[i]))
            buf_add_byte(&out, text.ptr[i]);
        else if (i == 0 || !char_is_blank(text.ptr[i - 1]))
            buf_add_byte(&out, ' ');
    }
    return buf_str(&out);
}

static void blanks_are_rewritten_at_every_alignment(void **state)
{
    uint64_t seed = 1;
    for (int i = 0; i < 5000; i++) {
        Str text = random_text(&seed, unit_random(&seed, 150),
                               i % 2 ? "ab  \t\r\n" : "abcdefghijklmnop \t\r\n");
        bool strict = i % 3 == 0;
        Str expected = rewrite_slowly(text, strict);
        assert_str(blanks_rewrite(test_arena, text, strict), expected.ptr);
        text.len = blanks_rewrite_in_place((char *)text.ptr, text.len, strict);
        assert_str(text, expected.ptr);
    }
}

static const char *find_slowly(Str region, Str needle, bool ignore_case)
{
    if (!ignore_case)
        return memmem(region.ptr, region.len, needle.ptr, needle.len);
    for (size_t at = 0; at + needle.len <= region.len; at++)
        if (strncasecmp(region.ptr + at, needle.ptr, needle.len) == 0)
            return region.ptr + at;
    return NULL;
}

static void text_is_found_before_and_after_pages_are_indexed(void **state)
{
    uint64_t seed = 2;
    Str text = random_text(&seed, 70000, "abcAB@`\n");
    Haystack haystack = haystack_new(test_arena, text, NULL);
    for (int i = 0; i < 1500; i++) {
        size_t length = 1 + unit_random(&seed, i % 5 ? 12 : 1200),
               at = unit_random(&seed, text.len);
        Str needle =
            i % 4 ? str_head(str_skip(text, at), length) : random_text(&seed, length, "abcAB");
        Str region =
            str_slice(text, unit_random(&seed, at + 1), at + unit_random(&seed, 2 * length));
        Literal literal = literal_new(needle, i % 7 == 0);
        assert_ptr_equal(haystack_find(&haystack, &literal, region),
                         find_slowly(region, needle, literal.ignore_case));
    }
}

static Str decimal_of(__int128 value)
{
    if (value < 0)
        return str_concat(test_arena, STR("-"), decimal_of(-value));
    return str_format(test_arena, "%s%d", value > 9 ? decimal_of(value / 10).ptr : "",
                      (int)(value % 10));
}

static Number number_of(__int128 value)
{
    Number number;
    assert_true(format_read(test_arena, (NumberFormat){'d'}, decimal_of(value), &number));
    return number;
}

static __int128 random_value(uint64_t *seed, unsigned most_bits)
{
    __int128 value = 0;
    bool is_all_ones = unit_random(seed, 4) == 0;
    for (uint64_t bits = unit_random(seed, most_bits); bits > 0; bits--)
        value = value * 2 + (is_all_ones || unit_random(seed, 2));
    return unit_random(seed, 2) ? value : -value;
}

#define assert_number(actual, expected) \
    assert_str(format_write(test_arena, (NumberFormat){'d'}, actual), decimal_of(expected).ptr)

static void arithmetic_is_that_of_128_bit_integers(void **state)
{
    uint64_t seed = 4;
    for (int i = 0; i < 2000; i++, arena_reset(test_arena)) {
        __int128 a = random_value(&seed, 126), b = random_value(&seed, 100),
                 half = random_value(&seed, 63);
        assert_number(number_add(test_arena, number_of(a), number_of(b)), a + b);
        assert_number(number_multiply(test_arena, number_of(half), number_of(a >> 63)),
                      half * (a >> 63));
        assert_int_equal(number_compare(number_of(a), number_of(b)), ORDER_OF(a, b));
        if (b != 0)
            assert_number(number_divide(test_arena, number_of(a), number_of(b)), a / b);
    }
}

static void the_first_overlapping_claim_is_found(void **state)
{
    uint64_t seed = 5;
    Str text = random_text(&seed, 2000, "a");
    Claims claims = {0};
    StrList all = {0};
    for (int i = 0; i < 1500; i++) {
        Str match = str_head(str_skip(text, unit_random(&seed, text.len)), unit_random(&seed, 9));
        Str first = {0};
        vec_each (claim, &all)
            if (match.ptr < str_end(*claim) && claim->ptr < str_end(match) &&
                (!first.ptr || claim->ptr + claim->len < first.ptr + first.len))
                first = *claim;
        assert_ptr_equal(str_end(claims_find_overlap(&claims, match)), str_end(first));
        if (!first.ptr) {
            claims_add(test_arena, &claims, match);
            vec_push(test_arena, &all, match);
        }
    }
}

static void places_and_line_numbers_correspond(void **state)
{
    uint64_t seed = 6;
    Str text = random_text(&seed, 8192, "abc\n");
    LineIndex index = lines_new(test_arena, text);
    for (size_t at = 0, line = 1; at <= text.len; at++) {
        assert_int_equal(lines_number(&index, text.ptr + at), line);
        if (at == 0 || text.ptr[at - 1] == '\n')
            assert_ptr_equal(lines_from(&index, line).ptr, text.ptr + at);
        line += at < text.len && text.ptr[at] == '\n';
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(blanks_are_rewritten_at_every_alignment),
        UNIT(text_is_found_before_and_after_pages_are_indexed),
        UNIT(arithmetic_is_that_of_128_bit_integers),
        UNIT(the_first_overlapping_claim_is_found),
        UNIT(places_and_line_numbers_correspond),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
