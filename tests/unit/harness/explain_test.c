#include "harness/explain/explain.h"
#include "tests/unit/harness/fixture.h"

static const Explanation *explain(const char *text)
{
    const Attempt *attempt = fixture_attempt(text, (AttemptHooks){0});
    assert_true(code_is_failure(attempt->code));
    return explain_attempt(test_arena, test_arena, attempt, STR("relit debug"));
}

static void a_mismatch_points_at_its_directive_and_the_nearest_line(void **state)
{
    const Explanation *explanation =
        explain("RUN: echo 'add r1, 16' | FileCheck %s\n\nCHECK: add r1, 8\n");
    assert_int_equal(explanation->line, 3);
    assert_contains(explanation->expected, "add r1, 8");
    assert_contains(explanation->actual, "add r1, 16");
}

static void a_failed_command_shows_its_status_and_its_errors(void **state)
{
    const Explanation *explanation =
        explain("RUN: true\nRUN: sh -c 'echo out of che\"\"ese >&2; exit 3'");
    assert_int_equal(explanation->line, 2);
    assert_contains(explanation->headline, "3");
    assert_contains(explanation->plain, "out of cheese");
}

static void a_tools_bytes_cannot_drive_the_terminal(void **state)
{
    Str plain = explain("RUN: sh -c 'printf \"\\033[2J\" >&2; exit 1'")->plain;
    assert_false(str_contains(plain, STR("\033")));
    assert_contains(plain, "\\x1b[2J");
}

static void the_size_does_not_grow_with_the_output(void **state)
{
    assert_in_range(explain("RUN: sh -c 'seq 100000 >&2; exit 1'")->plain.len, 1, 4096);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(a_mismatch_points_at_its_directive_and_the_nearest_line),
        WITH_FIXTURE(a_failed_command_shows_its_status_and_its_errors),
        WITH_FIXTURE(a_tools_bytes_cannot_drive_the_terminal),
        WITH_FIXTURE(the_size_does_not_grow_with_the_output),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
