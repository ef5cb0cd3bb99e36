/* What explanations, updates and lint read from a parsed file and a run. */
#include "harness/check/closest.h"
#include "tests/unit/unit.h"

static const CheckFile *parse(const char *text)
{
    return check_parse(test_arena, (Source){STR("t"), str_from(text)}, &(CheckOptions){0});
}

static const CheckResult *run(const char *text, const char *input, CheckRequest request)
{
    const CheckFile *file = parse(text);
    assert_int_equal(file->state, CHECK_FILE_OK);
    return check_run(test_arena, file, str_from(input), request);
}

static void pieces_lead_back_to_the_text_as_written(void **state)
{
    const CheckFile *file =
        parse("; CHECK: a\r\n; CHECK-NEXT:  x \t y[[V:a  b]]{{c}} \r\n// CHECK-DAG{LITERAL}: [[");
    const CheckDirective *next = &file->directives.items[1];
    assert_int_equal(next->line, 2);
    assert_int_equal(next->piece_count, 3);
    assert_str(check_directive_head(next), "CHECK-NEXT:");
    assert_str(check_piece_text(next, 0), "x y");
    assert_str(check_written(next, check_piece_text(next, 0)), "x \t y");
    assert_str(check_written(next, check_piece_text(next, 1)), "[[V:a  b]]");
    assert_str(check_directive_head(next + 1), "CHECK-DAG{LITERAL}:");
}

static void an_error_keeps_the_directives_before_it(void **state)
{
    const CheckFile *file = parse("CHECK: a\nCHECK: b  {{(}}\nCHECK: c\n");
    assert_int_equal(file->state, CHECK_FILE_INVALID);
    assert_int_equal(file->directives.len, 1);
    assert_str(file->errors.items[0].at, "(");
}

static void later_blocks_are_checked_unless_asked_not_to(void **state)
{
    const char *text = "CHECK-LABEL: f\nCHECK: x\nCHECK-LABEL: g\nCHECK: y\n";
    assert_int_equal(run(text, "f g", (CheckRequest){0})->events.len, 2);
    assert_int_equal(run(text, "f g", (CheckRequest){.stop_at_failure = true})->events.len, 1);
}

static void a_try_defines_variables_only_when_asked(void **state)
{
    const CheckResult *result = run("CHECK: a[[V:.]]\nCHECK: b[[V]]\n", "a1 b2", (CheckRequest){0});
    const CheckDirective *definition = result->file->directives.items, *use = definition + 1;
    assert_str(check_first_failure(result)->uses.items[0].value, "1");
    assert_str(check_try(test_arena, result, definition, STR("a2"), false).captures.items[0].value,
               "2");
    assert_int_equal(check_try(test_arena, result, use, STR("b2"), false).outcome, EVENT_NOT_FOUND);
    check_try(test_arena, result, definition, STR("a2"), true);
    assert_int_equal(check_try(test_arena, result, use, STR("b2"), false).outcome, EVENT_MATCHED);
}

static Str closest_line(const char *text, const char *input)
{
    const CheckResult *result = run(text, input, (CheckRequest){0});
    return check_closest_line(result, check_first_failure(result));
}

static void the_closest_line_allows_for_variables_and_wildcards(void **state)
{
    const char *text = "CHECK: def [[R:r.]]\nCHECK: {{.*}} = add [[R]], 17\n";
    assert_str(closest_line(text, "def r2\nx = add r1, 18\nlong_name = add r2, 18\n"),
               "long_name = add r2, 18");
    assert_null(closest_line(text, "def r2\nnothing\nlike\nit\n").ptr);
}

static void a_cancelled_run_never_passes(void **state)
{
    Cancel cancel = {.raised = true};
    const CheckResult *result = run("CHECK-NOT: x\n", "a", (CheckRequest){.cancel = &cancel});
    assert_int_equal(result->verdict, CHECK_CANCELLED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(pieces_lead_back_to_the_text_as_written),
        UNIT(an_error_keeps_the_directives_before_it),
        UNIT(later_blocks_are_checked_unless_asked_not_to),
        UNIT(a_try_defines_variables_only_when_asked),
        UNIT(the_closest_line_allows_for_variables_and_wildcards),
        UNIT(a_cancelled_run_never_passes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
