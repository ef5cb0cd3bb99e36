/* The entry to the rules of --run. */
#include "harness/lint/lint.h"
#include "harness/lint/passed_checks.h"

static bool names_filecheck(Str word)
{
    return str_ends_with(word, STR("FileCheck")) || str_contains(word, STR("FileCheck "));
}

bool lint_sees_all_checks(const Attempt *attempt)
{
    vec_each (line, &attempt->expansion.lines)
        if (attempt->shell.used_bash && names_filecheck(line->text))
            return false;
    vec_each (record, &attempt->shell.commands)
        vec_each (word, &record->args)
            if (record->program.len > 0 && names_filecheck(*word))
                return false;
    return true;
}

Findings lint_attempt(Arena *arena, const Attempt *attempt, const Cancel *cancel)
{
    PassedChecks checks = passed_checks_read(arena, attempt, cancel);
    lint_self_matches(&checks);
    lint_unprocessed_input(&checks);
    lint_empty_nots(&checks);
    lint_partial_matches(&checks);
    lint_unchecked_functions(&checks);
    return faults_finish(&checks.faults);
}
