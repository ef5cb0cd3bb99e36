#include "base/file.h"
#include "tests/unit/harness/fixture.h"

#include <errno.h>

#define NO_HOOKS ((AttemptHooks){0})

static void the_verdict_follows_the_commands(void **state)
{
    assert_int_equal(fixture_attempt("RUN: true", NO_HOOKS)->code, CODE_PASS);
    assert_int_equal(fixture_attempt("RUN: false\nRUN: true", NO_HOOKS)->code, CODE_FAIL);
    assert_int_equal(fixture_attempt("RUN: false | true", NO_HOOKS)->code, CODE_FAIL);
    assert_int_equal(fixture_attempt("RUN: echo 'open", NO_HOOKS)->code, CODE_UNRESOLVED);
}

static void features_decide_before_anything_runs(void **state)
{
    const Attempt *attempt = fixture_attempt("REQUIRES: moon\nRUN: false", NO_HOOKS);
    assert_int_equal(attempt->code, CODE_UNSUPPORTED);
    assert_false(attempt->has_run);
    assert_contains(attempt->reason, "moon");
    assert_true(fixture_attempt("XFAIL: *\nRUN: false", NO_HOOKS)->expected_to_fail);
}

static void a_record_carries_the_cause_of_a_failed_redirect(void **state)
{
    const Attempt *attempt = fixture_attempt("RUN: cat < %t.missing", NO_HOOKS);
    assert_int_equal(attempt->shell.decisive->error, ENOENT);
}

static void an_attempt_does_not_find_the_last_ones_files(void **state)
{
    for (int i = 0; i < 2; i++)
        assert_int_equal(fixture_attempt("RUN: not test -e %t && touch %t", NO_HOOKS)->code,
                         CODE_PASS);
}

typedef struct {
    AttemptHook hook;
    bool answers, doubts;
    int asked, told;
} CountingHook;

static void *before(AttemptHook *hook, HookCall *call)
{
    CountingHook *counting = (CountingHook *)hook;
    counting->asked++;
    call->result->cached = counting->answers;
    call->attempt->code = CODE_PASS;
    return counting;
}

static bool after(void *state, HookCall *call)
{
    CountingHook *counting = state;
    counting->told++;
    return counting->doubts;
}

static CountingHook counting_hook(void)
{
    return (CountingHook){{"counting", "it", .before = before, .after = after}};
}

static void a_hook_that_answers_spares_the_run_and_the_later_hooks(void **state)
{
    CountingHook first = counting_hook(), second = first, third = first;
    second.answers = true;
    AttemptHook *hooks[] = {&first.hook, &second.hook, &third.hook};
    const Attempt *attempt = fixture_attempt("RUN: false", (AttemptHooks){hooks, 3});
    assert_int_equal(attempt->code, CODE_PASS);
    assert_false(attempt->has_run);
    assert_int_equal(first.told, 1);
    assert_int_equal(third.asked + third.told, 0);
}

static void a_doubt_is_settled_by_a_run_without_hooks(void **state)
{
    CountingHook hook = counting_hook();
    hook.doubts = true;
    const Attempt *attempt = fixture_attempt("RUN: not test -e %S/once && touch %S/once",
                                             (AttemptHooks){&(AttemptHook *){&hook.hook}, 1});
    assert_int_equal(attempt->code, CODE_FAIL);
    assert_int_equal(hook.asked, 1);
    assert_contains(buf_str(&fixture_remarks), "with counting this was PASS");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(the_verdict_follows_the_commands),
        WITH_FIXTURE(features_decide_before_anything_runs),
        WITH_FIXTURE(a_record_carries_the_cause_of_a_failed_redirect),
        WITH_FIXTURE(an_attempt_does_not_find_the_last_ones_files),
        WITH_FIXTURE(a_hook_that_answers_spares_the_run_and_the_later_hooks),
        WITH_FIXTURE(a_doubt_is_settled_by_a_run_without_hooks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
