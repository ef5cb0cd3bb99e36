#include "harness/lint/lint.h"

#include "harness/builtins/split_parse.h"
#include "harness/lint/linter.h"

static void read_parts(Linter *linter)
{
    const Outline *outline = &linter->outline;
    Diag ignored = diag_new(linter->arena);
    vec_each (command, &outline->commands) {
        if (outline_command_is(command, "split-file") &&
            strlist_contains(command->args, test_script_file(outline->test))) {
            split_parse(linter->arena, &outline->source, &linter->parts, &ignored);
            return;
        }
    }
}

static void add_unreadable(Linter *linter, const Diag *trouble)
{
    faults_add(&linter->faults,
               (Fault){RULE_UNREADABLE_TEST, &linter->outline.source, trouble->first_error.at,
                       trouble->first_error.message, .subject = trouble->first_error.message});
}

Findings lint_read(Arena *arena, TestsByFile *tests_by_file, const Test *test)
{
    Linter linter = {arena, tests_by_file, .faults = {arena}};
    Diag trouble = diag_new(arena);
    if (!outline_read(arena, test, &linter.outline, &trouble)) {
        add_unreadable(&linter, &trouble);
        return faults_finish(&linter.faults);
    }
    linter.faults = faults_new(arena, linter.outline.source.text);
    read_parts(&linter);
    lint_features(&linter);
    lint_keyword_slips(&linter);
    lint_keywords_in_data(&linter);
    lint_continuations(&linter);
    lint_shell_syntax(&linter);
    lint_pipes(&linter);
    /* Last, so that it knows which lines are slips for a keyword and not for a directive. */
    lint_checks(&linter);
    return faults_finish(&linter.faults);
}

size_t lint_test(Arena *arena, TestsByFile *tests_by_file, const Test *test, Diag *findings)
{
    Findings found = lint_read(arena, tests_by_file, test);
    findings_print(&findings->text, found);
    findings->errors += found.len;
    return found.len;
}
