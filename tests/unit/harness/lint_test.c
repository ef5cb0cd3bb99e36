#include "harness/lint/lint.h"
#include "tests/unit/harness/fixture.h"

#define CHECKED "RUN: tool | FileCheck %s\nCHECK: a\n"

static Str findings_of(const char *text)
{
    fixture_write("t.test", text);
    assert_int_equal(fixture_open(NULL), 0);
    Diag findings = diag_new(test_arena);
    size_t count =
        lint_test(test_arena, &fixture_session.tests_by_file, fixture_test("t.test"), &findings);
    assert_int_equal(count > 0, findings.text.len > 0);
    return buf_str(&findings.text);
}

static void a_sound_test_has_no_finding(void **state)
{
    assert_str(findings_of(CHECKED "CHECK-NEXT: b\n"), "");
}

static void a_slip_is_found_at_its_line(void **state)
{
    assert_contains(findings_of(CHECKED "CHECK-NEXT b\n"), "[missing-colon]");
    assert_contains(findings_of(CHECKED "CHECK-NXET: b\n"), "t.test:3:1:");
}

static void a_rule_can_be_allowed(void **state)
{
    assert_str(findings_of(CHECKED "CHECK-NEXT b\nrelit-allow: missing-colon\n"), "");
}

static void filecheck_is_seen_behind_env_and_not(void **state)
{
    assert_str(findings_of("RUN: tool | env -u A B=1 not not FileCheck %s\nCHECK: a\n"), "");
    assert_contains(findings_of("RUN: env A=1 tool\nCHECK: a\n"), "[no-filecheck]");
}

static void only_an_unquoted_substitution_is_bash_syntax(void **state)
{
    assert_contains(findings_of("RUN: tool $(date)"), "[shell-syntax]");
    assert_str(findings_of("RUN: tool '$(date)' \"\\$(date)\""), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(a_sound_test_has_no_finding),
        WITH_FIXTURE(a_slip_is_found_at_its_line),
        WITH_FIXTURE(a_rule_can_be_allowed),
        WITH_FIXTURE(filecheck_is_seen_behind_env_and_not),
        WITH_FIXTURE(only_an_unquoted_substitution_is_bash_syntax),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
