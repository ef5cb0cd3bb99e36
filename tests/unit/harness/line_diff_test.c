#include "harness/text/line_diff.h"
#include "tests/unit/unit.h"

static LineDiff diff_of(const char *old_text, const char *new_text)
{
    return line_diff(test_arena, line_diff_split(test_arena, str_from(old_text)),
                     line_diff_split(test_arena, str_from(new_text)));
}

static void hunks_come_in_both_formats(void **state)
{
    LineDiff diff = diff_of("a\nb\nc\nd\ne\n", "a\nB\nc\nd\ne\nf");
    Buf unified = buf_new(test_arena), context = buf_new(test_arena);
    line_diff_add_unified(&unified, &diff, 1);
    assert_str(buf_str(&unified), "@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n"
                                  "@@ -5 +5,2 @@\n e\n+f\n\\ No newline at end of file\n");
    diff = diff_of("a\nb\n", "a\nB\n");
    line_diff_add_context(&context, &diff, 1);
    assert_str(buf_str(&context),
               "***************\n*** 1,2 ****\n  a\n! b\n--- 1,2 ----\n  a\n! B\n");
}

static const char *random_lines(uint64_t *seed, uint64_t most)
{
    Buf text = buf_new(test_arena);
    for (uint64_t count = unit_random(seed, most); count > 0; count--)
        buf_printf(&text, "%d\n", (int)unit_random(seed, 3));
    return buf_str(&text).ptr;
}

static void add_lines(Buf *out, StrList lines, size_t start, size_t end)
{
    for (; start < end; start++)
        buf_add(out, lines.items[start]);
}

static void the_changes_turn_the_old_text_into_the_new(void **state)
{
    uint64_t seed = 3;
    for (int round = 0; round < 1000; round++) {
        uint64_t most = round % 50 ? 8 : 400;
        const char *old_text = random_lines(&seed, most), *new_text = random_lines(&seed, most);
        LineDiff diff = diff_of(old_text, new_text);
        Buf patched = buf_new(test_arena);
        size_t copied = 0;
        vec_each (change, &diff.changes) {
            add_lines(&patched, diff.lines[0], copied, change->start[0]);
            add_lines(&patched, diff.lines[1], change->start[1], change->end[1]);
            copied = change->end[0];
        }
        add_lines(&patched, diff.lines[0], copied, diff.lines[0].len);
        assert_str(buf_str(&patched), new_text);
        assert_int_equal(diff.changes.len == 0, strcmp(old_text, new_text) == 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(hunks_come_in_both_formats),
        UNIT(the_changes_turn_the_old_text_into_the_new),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
