#include "harness/explain/explain.h"

#include "base/path.h"
#include "base/text.h"
#include "harness/explain/mismatch.h"
#include "harness/explain/reproduce.h"

#include <unistd.h>

enum {
    MAX_RUN_LINES = 4,
    MAX_REASON_LINES = 8,
    OUTPUT_LINES = 8,
    SIDE_OUTPUT_LINES = 2, /* Of a command that is not to blame. */
    MAX_COMMAND_BYTES = 8192,
    MAX_SIDE_BYTES = 8192,
};

typedef struct {
    StyledText page;
    const Attempt *attempt;
    Explanation summary;
} Explainer;

static const CommandRecord *pipeline_of(const Attempt *attempt, const CommandRecord *record)
{
    return attempt->shell.commands.items + record->pipeline_start;
}

/* The first command that went wrong: a checker fails for whatever befell its producer. */
static const CommandRecord *find_culprit(const Attempt *attempt)
{
    const ShellResult *shell = &attempt->shell;
    vec_each (record, &shell->commands)
        if (record->cancelled)
            return record;
    const CommandRecord *decisive = shell->decisive;
    if (!decisive)
        return NULL;
    for (const CommandRecord *record = shell->commands.items; record < decisive; record++)
        if (record->line == decisive->line && record->signal && record->status != 0)
            return record;
    for (const CommandRecord *record = pipeline_of(attempt, decisive); record < decisive; record++)
        if (record->status != 0 && attempt->test->config->pipefail)
            return record;
    return decisive;
}

static void add_run_line(Explainer *explainer, const ShellLine *line)
{
    const Attempt *attempt = explainer->attempt;
    StyledText *page = &explainer->page;
    if (line->is_preamble) {
        styled_add_row(page, STR("preamble"), line->text);
        return;
    }
    explainer->summary.line = line->line;
    size_t last = line->line, shown = 0;
    vec_each (step, &attempt->script.steps)
        if (step->first_line == line->line)
            last = step->last_line;
    vec_each (written, &attempt->script.keyword_lines) {
        if (written->keyword != KEYWORD_RUN || written->line < line->line || written->line > last ||
            shown++ >= MAX_RUN_LINES)
            continue;
        Str text = str_trim_right(str_between(written->at.ptr, str_end(written->rest)));
        styled_add_place(page, attempt->test->file, written->line);
        styled_add(page, INK_PLAIN, styled_clip(page->arena, text));
        styled_add(page, INK_PLAIN, STR("\n"));
    }
}

static void add_headline(Explainer *explainer, Str headline)
{
    StyledText *page = &explainer->page;
    explainer->summary.headline = headline;
    styled_add(page, INK_PLAIN, STR("  "));
    styled_add(page, INK_TROUBLE, styled_clip(page->arena, headline));
    styled_add(page, INK_PLAIN, STR("\n"));
}

/* A message from the runner or the shell, which may quote the test below its first line. */
static void add_reason(Explainer *explainer, Str reason)
{
    StyledText *page = &explainer->page;
    Str file = explainer->attempt->test->file;
    Str rest = str_trim(str_replace(page->arena, reason, file, styled_path(page, file)));
    add_headline(explainer, str_take_line(&rest));
    for (size_t shown = 1; shown < MAX_REASON_LINES && rest.len > 0; shown++)
        styled_printf(page, INK_PLAIN, "  %s\n",
                      styled_clip(page->arena, str_take_line(&rest)).ptr);
}

static Str describe_ending(Arena *arena, const CommandRecord *record)
{
    if (record->signal) {
        const char *name = sigabbrev_np(record->signal);
        return name ? str_format(arena, "was killed by SIG%s (%s)", name,
                                 sigdescr_np(record->signal))
                    : str_format(arena, "was killed by signal %d", record->signal);
    }
    if (record->expects_crash)
        return str_format(arena, "should have crashed, but exited with status %d",
                          record->exit_code);
    if (record->negated && record->exit_code == 0)
        return STR("should have failed, but succeeded");
    return str_format(arena, "exited with status %d", record->exit_code);
}

/* What the next command of the pipeline read from this one, if a note kept it. */
static Str piped_output(const Attempt *attempt, const CommandRecord *record)
{
    const CommandRecord *next = record + 1;
    if (next >= pipeline_of(attempt, record) + record->pipeline_length)
        return (Str){0};
    if (next->notes.check && next->notes.check->result)
        return next->notes.check->result->input;
    for (size_t i = 0; next->notes.diff && i < COUNT_OF(next->notes.diff->sides); i++)
        if (next->notes.diff->sides[i].path.len == 0)
            return next->notes.diff->sides[i].text;
    return (Str){0};
}

static Str error_output(const Attempt *attempt, const CommandRecord *record)
{
    if (!record->err_joins_out)
        return record->err.len ? record->err : record->redirected[STDERR_FILENO];
    if (record->out.len || record->redirected[STDOUT_FILENO].len)
        return record->out.len ? record->out : record->redirected[STDOUT_FILENO];
    return piped_output(attempt, record);
}

/* bash traces each command to standard error; the last line's own messages follow its trace. */
static Str after_last_trace(Str err)
{
    Str messages = err;
    for (Str rest = err; rest.len > 0;) {
        Str line = str_take_line(&rest);
        if (str_starts_with(line, STR("+ ")) || str_starts_with(line, STR("RUN: at line")))
            messages = rest;
    }
    return messages;
}

/* FileCheck as a program says what matters first, and then dumps its input. */
static Str before_input_dump(Str err)
{
    size_t dump = str_find(err, STR("\nInput file: "));
    return str_contains(err, STR("\nCheck file: ")) ? str_head(err, dump) : err;
}

/* As LLVM's tools and the sanitizers print one: "#3 0x55d0 in main". */
static bool is_stack_frame(Str line)
{
    line = str_trim_left(line);
    return str_consume(&line, STR("#")) && str_take_while(&line, char_is_digit).len > 0 &&
           str_starts_with(line, STR(" 0x"));
}

/* The outer frames of a trace would push the reason for the crash out of sight. */
static size_t remove_final_frames(Str *output)
{
    size_t count = 0;
    for (Str rest = str_trim_right(*output); rest.len > 0; count++) {
        size_t start = str_find_last_byte(rest, '\n') + 1;
        if (start == 0 || !is_stack_frame(str_skip(rest, start)))
            break;
        *output = rest = str_head(rest, start - 1);
    }
    return count;
}

static void add_output(Explainer *explainer, const CommandRecord *record)
{
    const Attempt *attempt = explainer->attempt;
    Str err = before_input_dump(error_output(attempt, record));
    if (attempt->shell.used_bash)
        err = after_last_trace(err);
    bool has_err = str_trim(err).len > 0;
    Str output = has_err ? err : record->out;
    size_t frames = remove_final_frames(&output);
    styled_add_tail(&explainer->page, has_err ? STR("stderr") : STR("stdout"), output,
                    OUTPUT_LINES + (attempt->shell.used_bash ? 1 : 0));
    if (frames > 0)
        styled_printf(&explainer->page, INK_PLAIN, "  %zu stack frame%s; -v shows all\n", frames,
                      frames == 1 ? "" : "s");
    explainer->summary.actual = str_tail(output, MAX_SIDE_BYTES);
}

static void add_producers_messages(Explainer *explainer, const CommandRecord *checker)
{
    const CommandRecord *record = pipeline_of(explainer->attempt, checker);
    if (record < checker)
        styled_add_tail(&explainer->page, STR("stderr"), record->err, SIDE_OUTPUT_LINES);
}

static void add_failed_command(Explainer *explainer, const CommandRecord *record)
{
    StyledText *page = &explainer->page;
    if (!record->negated && (mismatch_add_check(page, record, &explainer->summary) ||
                             mismatch_add_diff(page, record, &explainer->summary))) {
        add_producers_messages(explainer, record);
        return;
    }
    Str name = explainer->attempt->shell.used_bash ? STR("bash") : path_name(record->args.items[0]);
    add_headline(explainer, str_format(page->arena, "%.*s %.*s", STR_ARG(name),
                                       STR_ARG(describe_ending(page->arena, record))));
    add_output(explainer, record);
    add_producers_messages(explainer, record);
}

static void add_reproduction(Explainer *explainer, const CommandRecord *record)
{
    StyledText *page = &explainer->page;
    Str command = reproduce_command(page, explainer->attempt, record);
    styled_add(page, INK_FAINT, STR("  reproduce:"));
    styled_add(page, INK_PLAIN, STR(" "));
    styled_add(page, INK_PLAIN,
               command.len <= MAX_COMMAND_BYTES ? command
                                                : STR("the command is long; -v shows it"));
    styled_add(page, INK_PLAIN, STR("\n"));
}

static void add_run(Explainer *explainer)
{
    const Attempt *attempt = explainer->attempt;
    const CommandRecord *culprit = find_culprit(attempt);
    const ShellLine *line = culprit && culprit->line ? culprit->line : attempt->shell.line;
    Str reason = attempt->reason.len ? attempt->reason : attempt->shell.message;
    if (line)
        add_run_line(explainer, line);
    if (reason.len > 0)
        add_reason(explainer, reason);
    if (!culprit || culprit->args.len == 0 || culprit->not_found)
        return;
    if (reason.len == 0)
        add_failed_command(explainer, culprit);
    else if (culprit->cancelled)
        add_output(explainer, culprit);
    add_reproduction(explainer, culprit);
}

const Explanation *explain_attempt(Arena *kept, Arena *scratch, const Attempt *attempt)
{
    Explainer explainer = {styled_new(scratch), attempt, {.file = attempt->test->file}};
    if (attempt->has_run)
        add_run(&explainer);
    else
        add_reason(&explainer, attempt->reason);
    const Explanation *summary = &explainer.summary;
    Explanation *explanation = NEW(kept, Explanation);
    *explanation = (Explanation){
        .headline = str_copy(kept, text_visible(scratch, styled_clip(scratch, summary->headline))),
        .plain = str_copy(kept, buf_str(&explainer.page.plain)),
        .coloured = str_copy(kept, buf_str(&explainer.page.coloured)),
        .file = str_copy(kept, summary->file),
        .line = summary->line,
        .expected = str_copy(kept, str_head(summary->expected, MAX_SIDE_BYTES)),
        .actual = str_copy(kept, str_head(summary->actual, MAX_SIDE_BYTES)),
        .expected_line = summary->expected_line,
        .actual_line = summary->actual_line,
    };
    return explanation;
}
