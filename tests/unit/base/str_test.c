#include "base/map.h"
#include "base/path.h"
#include "base/text.h"
#include "tests/unit/unit.h"

static void numbers_must_fill_the_text_and_fit(void **state)
{
    uint64_t wide;
    uint32_t narrow;
    assert_true(str_to_u64(STR("18446744073709551615"), &wide) && wide == UINT64_MAX);
    assert_false(str_to_u64(STR("18446744073709551616"), &wide));
    assert_false(str_to_u64(STR(""), &wide));
    assert_false(str_to_u64(STR("12 "), &wide));
    assert_false(str_to_u64(STR("-1"), &wide));
    assert_false(str_to_u32(STR("4294967296"), &narrow));
    assert_true(str_to_u64_radix(STR("0x1F"), 0, &wide) && wide == 31);
}

static void lines_end_in_lf_or_crlf_or_nothing(void **state)
{
    Str text = STR("a\r\n\nb");
    assert_str(str_take_line(&text), "a");
    assert_str(str_take_line(&text), "");
    assert_str(str_take_line(&text), "b");
    assert_int_equal(text.len, 0);
}

static void the_last_line_follows_the_last_break(void **state)
{
    assert_str(str_last_line(STR("a\nb\r\nc")), "c");
    assert_str(str_last_line(STR("a")), "a");
    assert_str(str_last_line(STR("a\n")), "");
    assert_str(str_last_line((Str){0}), "");
}

static void paths_fold_without_asking_the_system(void **state)
{
    assert_str(path_resolve(test_arena, STR("/a/b"), STR("../c//./d/")), "/a/c/d");
    assert_str(path_resolve(test_arena, STR("/a"), STR("../../..")), "/");
    assert_str(path_folder(STR("/a")), "/");
    assert_str(path_extension(STR("a.b/.hidden")), "");
    Str rest;
    assert_true(path_is_within(STR("/a/b/c"), STR("/a"), &rest));
    assert_str(rest, "b/c");
    assert_false(path_is_within(STR("/ab"), STR("/a"), NULL));
}

static void what_could_drive_a_terminal_is_escaped(void **state)
{
    assert_str(text_visible(test_arena, STR("é\t\033[2J\xff\xc2\x9b\n")),
               "é\t\\x1b[2J\\xff\\xc2\\x9b\n");
    assert_str(text_visible(test_arena, STR("\xef\xbf\xbf")), "\\xef\\xbf\\xbf");
    Buf line = buf_new(test_arena);
    text_add_one_line(&line, STR("a\nb\n"));
    assert_str(buf_str(&line), "a\\x0ab\\x0a");
}

static void quoted_words_read_back_unchanged(void **state)
{
    uint64_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        Buf word = buf_new(test_arena), quoted = buf_new(test_arena);
        for (uint64_t left = 1 + unit_random(&seed, 6); left > 0; left--)
            buf_add_byte(&word, "a '\"$*;\n"[unit_random(&seed, 8)]);
        text_add_shell_word(&quoted, buf_str(&word));
        StrList words = text_split_words(test_arena, buf_str(&quoted));
        assert_int_equal(words.len, 1);
        assert_str(words.items[0], buf_str(&word).ptr);
    }
}

static void near_misses_are_suggested_and_far_ones_are_not(void **state)
{
    StrList keys = str_split(test_arena, STR("suffixes,features,timeout"), ',');
    assert_str(text_closest(STR("sufixes"), keys), "suffixes");
    assert_str(text_closest(STR("timeuot"), keys), "timeout");
    assert_str(text_closest(STR("colour"), keys), "");
}

static void maps_keep_every_entry_in_order(void **state)
{
    StrMap map = {0};
    for (size_t i = 0; i < 5000; i++)
        strmap_insert(test_arena, &map, str_format(test_arena, "%zu", i % 3000), NULL)->number++;
    assert_int_equal(map.len, 3000);
    assert_str(map.items[2999].key, "2999");
    assert_int_equal(strmap_find(&map, STR("1999"))->number, 2);
    assert_int_equal(strmap_find(&map, STR("2000"))->number, 1);
    assert_null(strmap_find(&map, STR("3000")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(numbers_must_fill_the_text_and_fit),
        UNIT(lines_end_in_lf_or_crlf_or_nothing),
        UNIT(the_last_line_follows_the_last_break),
        UNIT(paths_fold_without_asking_the_system),
        UNIT(what_could_drive_a_terminal_is_escaped),
        UNIT(quoted_words_read_back_unchanged),
        UNIT(near_misses_are_suggested_and_far_ones_are_not),
        UNIT(maps_keep_every_entry_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
