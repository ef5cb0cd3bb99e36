#include "harness/explain/explain.h"

#include "base/path.h"
#include "base/text.h"
#include "harness/cause/output.h"
#include "harness/explain/check_failure.h"
#include "harness/explain/command_failure.h"
#include "harness/explain/diff_failure.h"

enum { MAX_RUN_LINES = 4, MAX_REASON_LINES = 8 };

/* The command that the test was waiting for. */
static const CommandRecord *find_cancelled(const ShellResult *shell)
{
    const CommandRecord *first = NULL;
    vec_each (record, &shell->commands) {
        if (record->cancelled && (record->signal == SIGKILL || record->holders.len > 0))
            return record;
        if (record->cancelled && !first)
            first = record;
    }
    return first;
}

/* The first command that went wrong: a checker fails for whatever befell its producer. */
static const CommandRecord *find_culprit(const Attempt *attempt)
{
    const ShellResult *shell = &attempt->shell;
    const CommandRecord *cancelled = find_cancelled(shell), *decisive = shell->decisive;
    if (cancelled || !decisive)
        return cancelled;
    const CommandRecord *all = shell->commands.items;
    for (const CommandRecord *record = all; record < decisive; record++)
        if (record->line == decisive->line && record->signal && record->status != 0)
            return record;
    for (const CommandRecord *record = all + decisive->pipeline_start; record < decisive; record++)
        if (record->status != 0 && attempt->test->config->pipefail)
            return record;
    return decisive;
}

const ShellLine *explain_failed_line(const Attempt *attempt)
{
    const CommandRecord *culprit = attempt->has_run ? find_culprit(attempt) : NULL;
    return culprit && culprit->line ? culprit->line : attempt->shell.line;
}

/* As it is written, since a substitution may stand for a secret. */
static void add_run_line(ExplanationDraft *draft, const Attempt *attempt, const ShellLine *line)
{
    StyledText *text = &draft->text;
    if (line->is_preamble) {
        styled_add_row(text, STR("preamble"), line->text);
        return;
    }
    draft->facts.line = line->line;
    size_t last = line->line, shown = 0;
    vec_each (step, &attempt->script.steps)
        if (step->first_line == line->line)
            last = step->last_line;
    vec_each (written, &attempt->script.keyword_lines) {
        if (written->keyword != KEYWORD_RUN || written->line < line->line || written->line > last ||
            shown++ >= MAX_RUN_LINES)
            continue;
        const char *start = written->at.ptr;
        size_t column = (size_t)(start - line_around(attempt->source.text, start).ptr) + 1;
        draft->facts.column = shown == 1 ? column : draft->facts.column;
        styled_add_place(text, attempt->test->file, written->line, column);
        styled_add(
            text, INK_PLAIN,
            styled_clip(text->arena, str_trim_right(str_between(start, str_end(written->rest)))));
        styled_add(text, INK_PLAIN, STR("\n"));
    }
}

/* A message from the runner or the shell, which may quote the test below its first line. */
static void add_reason(ExplanationDraft *draft, const Attempt *attempt, Str reason)
{
    StyledText *text = &draft->text;
    Str file = attempt->test->file;
    Str rest = str_trim(str_replace(text->arena, reason, file, styled_path(text, file)));
    Str headline = str_take_line(&rest);
    draft_add_headline(draft, headline);
    draft->facts.cause =
        cause_of_message(text->arena, headline, (CauseNames){.test_file = path_name(file)});
    for (size_t shown = 1; shown < MAX_REASON_LINES && rest.len > 0; shown++)
        styled_printf(text, INK_PLAIN, "  %s\n",
                      styled_clip(text->arena, str_take_line(&rest)).ptr);
}

static void add_failed_command(ExplanationDraft *draft, const Attempt *attempt,
                               const CommandRecord *record)
{
    if (!record->negated && (check_failure_add(draft, record) || diff_failure_add(draft, record)))
        command_failure_add_upstream(draft, attempt, record);
    else
        command_failure_add(draft, attempt, record);
}

static void add_debug_command(StyledText *text, const Attempt *attempt, const ShellLine *line,
                              Str debug_command)
{
    Str path = styled_path(text, test_operand(text->arena, attempt->test));
    bool looks_like_flag = str_starts_with(path, STR("-")) || str_starts_with(path, STR("@"));
    Buf command = buf_new(text->arena);
    buf_printf(&command, " %.*s ", STR_ARG(debug_command));
    text_add_pasteable_word(&command,
                            str_concat(text->arena, looks_like_flag ? STR("./") : STR(""), path));
    if (line && !line->is_preamble)
        buf_printf(&command, ":%zu", line->line);
    buf_add_byte(&command, '\n');
    styled_add(text, INK_FAINT, STR("  reproduce:"));
    styled_add(text, INK_PLAIN, buf_str(&command));
}

static void add_run(ExplanationDraft *draft, const Attempt *attempt, Str debug_command)
{
    const CommandRecord *culprit = find_culprit(attempt);
    const ShellLine *line = explain_failed_line(attempt);
    Str reason = attempt->reason.len ? attempt->reason : attempt->shell.message;
    if (line)
        add_run_line(draft, attempt, line);
    if (reason.len > 0)
        add_reason(draft, attempt, reason);
    if (!culprit || culprit->args.len == 0)
        return;
    if (reason.len == 0)
        add_failed_command(draft, attempt, culprit);
    else if (culprit->cancelled)
        command_failure_add_timeout(draft, attempt, culprit);
    if (debug_command.len > 0)
        add_debug_command(&draft->text, attempt, line, debug_command);
}

const Explanation *explain_attempt(Arena *kept, Arena *scratch, const Attempt *attempt,
                                   Str debug_command)
{
    ExplanationDraft draft = {styled_new(scratch), {.file = attempt->test->file}};
    if (attempt->has_run)
        add_run(&draft, attempt, debug_command);
    else
        add_reason(&draft, attempt, attempt->reason);
    return draft_keep(kept, &draft);
}
