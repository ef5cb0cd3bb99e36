/* An XFAIL test that cannot even start its tool fails as expected for ever. */
#include "harness/lint/fault.h"
#include "harness/lint/lint.h"
#include "harness/os/spawn.h"

/* The name in another shell's "sh: 1: NAME: not found" or "bash: NAME: command not found". */
static Str name_in_shells_message(Str err)
{
    while (err.len > 0) {
        Str line = str_take_line(&err);
        if (str_consume_suffix(&line, STR(": command not found")) ||
            str_consume_suffix(&line, STR(": not found")))
            return str_trim(str_skip(line, str_find_last_byte(line, ':') + 1));
    }
    return (Str){0};
}

static Str missing_command(const CommandRecord *record, bool is_bash)
{
    if (record->not_found && record->args.len > 0)
        return record->args.items[0];
    /* In a pipeline, bash may give the status of a later command. */
    return is_bash || record->exit_code == STATUS_NOT_FOUND ? name_in_shells_message(record->err)
                                                            : (Str){0};
}

bool lint_failed_for_missing_command(const Attempt *attempt, Diag *findings)
{
    const ShellResult *shell = &attempt->shell;
    vec_each (record, &shell->commands) {
        Str name = missing_command(record, shell->used_bash), at = {0};
        if (name.len == 0 || (record->line != shell->line && !shell->used_bash))
            continue;
        vec_each (step, &attempt->script.steps)
            if (shell->line && step->first_line == shell->line->line)
                at = step->at;
        Arena *arena = findings->text.arena;
        Faults faults = {arena};
        faults_add(
            &faults,
            (Fault){RULE_MISSING_COMMAND, &attempt->source, at,
                    str_format(arena,
                               "the test fails as expected only because there is no command '%.*s'",
                               STR_ARG(name)),
                    STR("correct the name or install the command; to skip the test without it, use "
                        "REQUIRES")});
        findings_print(&findings->text, faults_finish(&faults));
        findings->errors++;
        return true;
    }
    return false;
}
