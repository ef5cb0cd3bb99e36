#include "harness/generate/generate.h"

#include "harness/generate/compose.h"
#include "harness/generate/remark.h"

/* The first round's checks move the line numbers that tools print. The second's have the same
 * lines, so the third must find nothing to change. */
enum { MAX_ROUNDS = 3 };

static GenerateOutcome refuse(Rerun *rerun, Buf *remarks, size_t line, Str reason)
{
    remark_add(remarks, rerun->attempt.test->file, remark_test_line(rerun, line), reason);
    return GENERATE_REFUSED;
}

static GenerateOutcome conclude(const Rerun *rerun, const Test *test, StrList gaps, Buf *remarks)
{
    vec_each (gap, &gaps)
        remark_add(remarks, test->file, 0, *gap);
    const Draft *draft = trial_find(&rerun->trial, test->file);
    return gaps.len > 0                       ? GENERATE_INCOMPLETE
           : draft && draft_is_changed(draft) ? GENERATE_WRITTEN
                                              : GENERATE_UNCHANGED;
}

GenerateOutcome generate_draft(Rerun *rerun, const Test *test, Buf *remarks)
{
    const Attempt *attempt = &rerun->attempt;
    for (size_t round = 0; round < MAX_ROUNDS; round++) {
        ResultCode code = rerun_in_trial(
            rerun, test, (AttemptMode){.keeps_notes = true, .collects_check_input = true});
        if (code == CODE_UNSUPPORTED || attempt->expected_to_fail)
            return GENERATE_SKIPPED;
        if (code != CODE_PASS && code != CODE_FAIL) {
            remark_add_code(remarks, rerun);
            return GENERATE_REFUSED;
        }
        Composition composition;
        if (!compose_test(&rerun->round, attempt, &composition))
            return refuse(rerun, remarks, composition.refused_line, composition.refusal);
        if (str_eq(composition.text, attempt->source.text))
            return conclude(rerun, test, composition.gaps, remarks);
        Str trouble = trial_edit(&rerun->trial, test->file, attempt->source.text, composition.text);
        if (trouble.len > 0)
            return refuse(rerun, remarks, 0, trouble);
    }
    return refuse(rerun, remarks, 0, STR("the output is different each time"));
}

static bool passes(Rerun *rerun, ResultCode code, Buf *remarks)
{
    const ShellLine *line = rerun->attempt.shell.line;
    if (code == CODE_FAIL)
        refuse(rerun, remarks, line ? line->line : 0,
               STR("this line fails with the new checks: its output varies, or it has "
                   "hand-written checks that do not hold"));
    else if (code != CODE_PASS)
        remark_add_code(remarks, rerun);
    return code == CODE_PASS;
}

GenerateOutcome generate_test(Rerun *rerun, const Test *test, Buf *remarks)
{
    GenerateOutcome outcome = generate_draft(rerun, test, remarks);
    if (outcome == GENERATE_SKIPPED || outcome == GENERATE_REFUSED)
        return outcome;
    if (rerun->trial.drafts.len > 0 &&
        !passes(rerun, rerun_in_trial(rerun, test, (AttemptMode){0}), remarks))
        return GENERATE_REFUSED;
    Str trouble = trial_apply(&rerun->trial);
    if (trouble.len == 0 && passes(rerun, rerun_plainly(rerun, test), remarks))
        return outcome;
    trouble = trouble.len > 0 ? trouble : trial_revert(&rerun->trial);
    return trouble.len > 0 ? refuse(rerun, remarks, 0, trouble) : GENERATE_REFUSED;
}
