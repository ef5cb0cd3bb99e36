#include "harness/lint/lint.h"

#include "base/path.h"
#include "base/text.h"
#include "harness/builtins/split_parse.h"
#include "harness/lint/linter.h"
#include "harness/os/spawn.h"
#include "harness/text/styled_text.h"

#define ALLOW_MARK "relit-allow:"

static const char *const rule_names[] = {
    [RULE_MISSING_COLON] = "missing-colon",
    [RULE_MISSPELT_DIRECTIVE] = "misspelt-directive",
    [RULE_UNUSED_PREFIX] = "unused-prefix",
    [RULE_NO_FILECHECK] = "no-filecheck",
    [RULE_ONLY_NOT] = "only-not",
    [RULE_MISSPELT_FEATURE] = "misspelt-feature",
    [RULE_KEYWORD_IN_DATA] = "keyword-in-data",
    [RULE_SHELL_SYNTAX] = "shell-syntax",
};

bool linter_is_full(const Linter *linter)
{
    return linter->findings.len == LINT_MAX_FINDINGS;
}

void linter_add(Linter *linter, Finding finding)
{
    if (linter->allowed_rules >> finding.rule & 1 || linter_is_full(linter))
        return;
    vec_each (known, &linter->findings)
        if (known->at.ptr == finding.at.ptr && known->rule == finding.rule)
            return;
    vec_push(linter->arena, &linter->findings, finding);
}

static unsigned read_allowed_rules(Str text)
{
    unsigned allowed = 0;
    for (size_t at; (at = str_find(text, STR(ALLOW_MARK))) != STR_NOT_FOUND;) {
        text = str_skip(text, at + strlen(ALLOW_MARK));
        Str line = str_take_line(&text);
        for (size_t rule = 0; rule < COUNT_OF(rule_names); rule++)
            allowed |= (unsigned)str_contains(line, str_from(rule_names[rule])) << rule;
    }
    return allowed;
}

static void read_parts(Linter *linter)
{
    const Outline *outline = &linter->outline;
    Diag ignored = diag_new(linter->arena);
    vec_each (command, &outline->commands) {
        if (outline_command_is(command, "split-file") &&
            strlist_contains(command->args, outline->test->file)) {
            split_parse(linter->arena, &outline->source, &linter->parts, &ignored);
            return;
        }
    }
}

static int by_place(const void *a, const void *b)
{
    const Finding *first = a, *second = b;
    int order = str_compare(first->source->name, second->source->name);
    return order ? order : ORDER_OF(first->at.ptr, second->at.ptr);
}

static void report(Diag *diag, const Source *source, Str at, Str problem, const char *rule, Str fix)
{
    StyledText page = styled_new(diag->text.arena);
    Source shown = {styled_path(&page, source->name), source->text};
    diag_error(diag, &shown, at, "%.*s [%s]", STR_ARG(problem), rule);
    buf_add(&diag->text, STR("fix: "));
    text_add_one_line(&diag->text, fix);
    buf_add_byte(&diag->text, '\n');
}

size_t lint_test(Arena *arena, TestsByFile *tests_by_file, const Test *test, Diag *findings)
{
    Linter linter = {arena, tests_by_file};
    if (!outline_read(arena, test, &linter.outline, findings))
        return 1;
    linter.allowed_rules = read_allowed_rules(linter.outline.source.text);
    read_parts(&linter);
    lint_features(&linter);
    lint_keywords(&linter);
    lint_shell_syntax(&linter);
    lint_checks(&linter);
    vec_sort(&linter.findings, by_place);
    vec_each (found, &linter.findings)
        report(findings, found->source, found->at, found->problem, rule_names[found->rule],
               found->fix);
    return linter.findings.len;
}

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
        report(findings, &attempt->source, at,
               str_format(findings->text.arena,
                          "the test fails as expected only because there is no command '%.*s'",
                          STR_ARG(name)),
               "missing-command",
               STR("correct the name or install the command; to skip the test without it, use "
                   "REQUIRES"));
        return true;
    }
    return false;
}
