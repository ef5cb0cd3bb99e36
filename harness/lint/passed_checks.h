/* The FileCheck calls of a test that passed, with what each directive matched: what the rules of
 * --run share. */
#ifndef HARNESS_LINT_PASSED_CHECKS_H
#define HARNESS_LINT_PASSED_CHECKS_H
#include "harness/builtins/filecheck.h"
#include "harness/exec/attempt.h"
#include "harness/lint/fault.h"

typedef struct HeldDirective {
    const CheckDirective *directive;
    Str written; /* In the user's file, from its prefix to the end of its pattern. */
    /* In the input: the match, from a COUNT's first round to its last; for a NOT, what it searched.
     */
    Str extent;
    Str last_match; /* Of a COUNT's last round. `ptr` is NULL for a NOT. */
    Str block;      /* In the input, from the match of the LABEL before it to that of the next. */
    const struct HeldDirective *previous, *next; /* The nearest that are no NOTs; may be NULL. */
} HeldDirective;

typedef struct {
    const CommandRecord *record;
    const CheckResult *result;
    const Source *source; /* The user's file that has the directives. */
    VEC(HeldDirective) directives;
} PassedCheck;

typedef struct {
    Arena *arena;
    const Attempt *attempt;
    const Cancel *cancel;
    Str comment_leader; /* The signs before the test's first keyword; may be empty. */
    VEC(PassedCheck) calls;
    Faults faults;
} PassedChecks;

/* Leaves out calls that are negated, that test FileCheck itself, or whose directives the test made.
 */
PassedChecks passed_checks_read(Arena *arena, const Attempt *attempt, const Cancel *cancel);

/* The whole lines of the call's input that the slice touches, without the last line end. Of a very
 * long line, only the part near the slice. */
Str passed_check_lines(const PassedCheck *call, Str slice);

/* Returns whether the directive held for the wrong reason in this call, and if so fills in the
 * fault's rule, problem and fix. */
typedef bool DirectiveRule(void *context, const PassedCheck *call, const HeldDirective *held,
                           Fault *fault);
/* Adds a fault for each directive that breaks the rule in every call that reads it. */
void passed_checks_apply(PassedChecks *checks, DirectiveRule *rule, void *context);

void lint_self_matches(PassedChecks *checks);
void lint_unprocessed_input(PassedChecks *checks);
void lint_empty_nots(PassedChecks *checks);
void lint_partial_matches(PassedChecks *checks);
void lint_unchecked_functions(PassedChecks *checks);
#endif
