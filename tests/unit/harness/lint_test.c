#include "harness/lint/baseline.h"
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

static LintOutcome outcome_of(Str text)
{
    LintOutcome outcome = {0};
    fixture_write("t.test", str_c(test_arena, text));
    const Test *test = fixture_test("t.test");
    vec_push(test_arena, &outcome.tests,
             (LintedTest){test, lint_read(test_arena, &fixture_session.tests_by_file, test)});
    return outcome;
}

/* Each line is a slip, a directive or blank, by a digit of `choices` in base 5. */
static Str test_from(unsigned choices, size_t counts[3])
{
    static const char *const lines[] = {"CHECK-NEXT b\n", "  CHECK-NEXT  c\r\n",
                                        "CHECK-NXT: \x01\xff\n", "CHECK: d\n", "\n"};
    Buf text = buf_new(test_arena);
    buf_add_c(&text, CHECKED);
    for (size_t i = 0; i < 6; i++, choices /= 5) {
        buf_add_c(&text, lines[choices % 5]);
        if (choices % 5 < 3)
            counts[choices % 5]++;
    }
    return buf_str(&text);
}

static void only_slips_beyond_the_baseline_are_new(void **state)
{
    Str path = fixture_write("known", "");
    findings_of(CHECKED);
    unsigned seed = 1;
    for (int round = 0; round < 100; round++) {
        size_t before[3] = {0}, after[3] = {0}, written, added = 0, mended = 0, fresh = 0;
        Baseline baseline;
        Diag diag = diag_new(test_arena);
        LintOutcome old = outcome_of(test_from(rand_r(&seed), before));
        assert_true(baseline_read(test_arena, path, BASELINE_MUST_EXIST, &baseline, &diag));
        fixture_write("known", baseline_updated(test_arena, &baseline, &old, &written).ptr);
        assert_int_equal(written, before[0] + before[1] + before[2]);

        LintOutcome now = outcome_of(test_from(rand_r(&seed), after));
        assert_true(baseline_read(test_arena, path, BASELINE_MUST_EXIST, &baseline, &diag));
        baseline_mark(test_arena, &baseline, now.tests.items->test, now.tests.items->findings);
        vec_each (finding, &now.tests.items->findings)
            fresh += !finding->is_known;
        for (size_t i = 0; i < 3; i++) {
            added += after[i] - MIN_OF(before[i], after[i]);
            mended += before[i] - MIN_OF(before[i], after[i]);
        }
        assert_int_equal(fresh, added);
        assert_int_equal(baseline_count_gone(test_arena, &baseline, &now), mended);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(a_sound_test_has_no_finding),
        WITH_FIXTURE(a_slip_is_found_at_its_line),
        WITH_FIXTURE(a_rule_can_be_allowed),
        WITH_FIXTURE(filecheck_is_seen_behind_env_and_not),
        WITH_FIXTURE(only_an_unquoted_substitution_is_bash_syntax),
        WITH_FIXTURE(only_slips_beyond_the_baseline_are_new),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
