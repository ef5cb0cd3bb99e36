#include "harness/explain/command_failure.h"

#include "base/file.h"
#include "base/path.h"
#include "harness/builtins/filecheck.h"
#include "harness/cause/errors.h"
#include "harness/cause/output.h"
#include "harness/cause/stack.h"

#include <unistd.h>

enum {
    OUTPUT_LINES = 8,
    LINES_FROM_ERROR = 4, /* Of those, if the first error is not near the end. */
    UPSTREAM_LINES = 2,
    MAX_EXCERPT_BYTES = 4096,
};

static const CommandRecord *pipeline_of(const Attempt *attempt, const CommandRecord *record)
{
    return attempt->shell.commands.items + record->pipeline_start;
}

static Str name_of(const Attempt *attempt, const CommandRecord *record)
{
    return attempt->shell.used_bash ? STR("bash") : path_name(record->args.items[0]);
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

/* What the next command of the pipeline read from this one, if that was kept. */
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
    return record->piped;
}

/* The record has only the start of the file, and only if the command failed. */
static Str redirected_output(Arena *arena, const CommandRecord *record, int fd)
{
    Str path = record->files[fd].path, text;
    struct stat info;
    bool is_read = path.len > 0 && file_stat(path, &info) == 0 && S_ISREG(info.st_mode) &&
                   info.st_size <= CAUSE_SEARCHED_BYTES && file_read(arena, path, &text) == 0;
    return is_read && str_starts_with(text, record->redirected[fd]) ? text : record->redirected[fd];
}

/* bash traces each command to standard error; the last line's own messages follow its trace. */
static Str after_last_trace(Str err)
{
    Str messages = err;
    for (Str rest = err; rest.len > 0;) {
        Str line = str_take_line(&rest);
        if (str_starts_with(line, STR("+ ")) || str_contains(line, STR(" # RUN: at line ")))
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

/* Wherever the RUN line sent it. */
static Str error_output(Arena *arena, const Attempt *attempt, const CommandRecord *record)
{
    if (attempt->shell.used_bash)
        return after_last_trace(before_input_dump(record->err));
    int fd = record->err_joins_out ? STDOUT_FILENO : STDERR_FILENO;
    if (record->files[fd].path.len > 0)
        return before_input_dump(redirected_output(arena, record, fd));
    if (!record->err_joins_out)
        return before_input_dump(record->err);
    Str piped = piped_output(attempt, record);
    return piped.len > 0 ? piped : record->out;
}

/* Moves past the lines that it adds. */
static void add_first_lines(StyledText *text, Str label, Str *output, size_t count)
{
    for (; count > 0 && output->len > 0; count--, label = STR(""))
        styled_add_row(text, label, str_take_line(output));
}

/* The first error with what follows it, and the end. */
static void add_excerpt(StyledText *text, Str label, Str output)
{
    output = str_trim_right(output);
    Str error = errors_find_first(output);
    Str rest = error.ptr ? str_between(error.ptr, str_end(output)) : (Str){0};
    size_t lines = str_count_byte(rest, '\n') + 1;
    if (lines <= OUTPUT_LINES) {
        styled_add_tail(text, label, output, OUTPUT_LINES);
        return;
    }
    size_t last_lines = OUTPUT_LINES - LINES_FROM_ERROR - 1;
    add_first_lines(text, label, &rest, LINES_FROM_ERROR);
    styled_add_row(text, STR(""),
                   str_format(text->arena, "... %zu lines ...", lines - OUTPUT_LINES + 1));
    styled_add_tail(text, STR(""), rest, last_lines);
}

/* Returns what it showed a part of. */
static Str add_output(ExplanationDraft *draft, const Attempt *attempt, const CommandRecord *record)
{
    StyledText *text = &draft->text;
    Str err = error_output(text->arena, attempt, record);
    bool has_err = str_trim(err).len > 0;
    Str whole = has_err ? err : record->out, output = whole;
    size_t frames = stack_remove_final_frames(&output);
    add_excerpt(text, has_err ? STR("stderr") : STR("stdout"), output);
    StrList functions = frames > 0 ? stack_top_functions(text->arena, whole) : (StrList){0};
    vec_each (function, &functions)
        styled_add_row(text, function == functions.items ? STR("in") : STR("called by"), *function);
    if (frames > functions.len)
        styled_printf(text, INK_PLAIN, "  %zu stack frames; -v shows all\n", frames);
    draft->facts.actual = str_tail(output, MAX_EXCERPT_BYTES);
    return whole;
}

static bool reads_file(Arena *arena, const CommandRecord *record, Str path)
{
    vec_each (arg, &record->args)
        if (str_eq(path_resolve(arena, record->cwd, *arg), path))
            return true;
    return str_eq(record->files[STDIN_FILENO].path, path);
}

/* Whether the reader's pipeline got what the writer, which ran before it, sent to standard error.
 */
static bool feeds_errors_to(Arena *arena, const Attempt *attempt, const CommandRecord *writer,
                            const CommandRecord *reader)
{
    const CommandRecord *first = pipeline_of(attempt, reader);
    Str file = writer->files[writer->err_joins_out ? STDOUT_FILENO : STDERR_FILENO].path;
    for (const CommandRecord *each = first; file.len > 0 && each <= reader; each++)
        if (reads_file(arena, each, file))
            return true;
    return writer >= first;
}

/* Adds an error that went into the pipeline and did not come out, and returns the output that has
 * it. A checker that reads errors directly shows what matters of them by itself. */
static Str add_hidden_error(ExplanationDraft *draft, const Attempt *attempt,
                            const CommandRecord *reader, const CommandRecord **source)
{
    Arena *arena = draft->text.arena;
    bool shows_input = reader->notes.check || reader->notes.diff;
    const CommandRecord *first = pipeline_of(attempt, reader);
    for (const CommandRecord *writer = reader; writer-- > attempt->shell.commands.items;) {
        bool is_direct =
            writer + 1 == reader ? writer->err_joins_out || first == reader : first == reader;
        if ((shows_input && is_direct) || !feeds_errors_to(arena, attempt, writer, reader))
            continue;
        Str output = error_output(arena, attempt, writer), error = errors_find_first(output);
        if (error.ptr) {
            styled_printf(&draft->text, INK_PLAIN, "  Before that, %.*s reported:\n",
                          STR_ARG(styled_clip(arena, name_of(attempt, writer))));
            Str rest = str_between(error.ptr, str_end(output));
            add_first_lines(&draft->text, STR("stderr"), &rest, UPSTREAM_LINES);
            *source = writer;
            return output;
        }
    }
    return (Str){0};
}

static void add_producers_messages(ExplanationDraft *draft, const Attempt *attempt,
                                   const CommandRecord *record)
{
    const CommandRecord *first = pipeline_of(attempt, record);
    if (first < record)
        styled_add_tail(&draft->text, STR("stderr"), first->err, UPSTREAM_LINES);
}

void command_failure_add_upstream(ExplanationDraft *draft, const Attempt *attempt,
                                  const CommandRecord *record)
{
    const CommandRecord *source;
    if (!add_hidden_error(draft, attempt, record, &source).ptr)
        add_producers_messages(draft, attempt, record);
}

static CauseNames names_of(const Attempt *attempt, const CommandRecord *record)
{
    return (CauseNames){name_of(attempt, record), path_name(attempt->test->path)};
}

/* Without an error to go by, only commands that were asked the same and said the same are alike. */
static Cause cause_of_ending(ExplanationDraft *draft, const Attempt *attempt,
                             const CommandRecord *record, Str output)
{
    Arena *arena = draft->text.arena;
    CauseNames names = names_of(attempt, record);
    Str headline = draft->facts.headline, said = str_last_line(str_trim_right(output));
    Str asked = attempt->shell.used_bash && record->line ? record->line->text
                                                         : str_join(arena, record->args, STR(" "));
    Cause detail = cause_of_message(arena, said.len > 0 ? said : asked, names);
    return cause_new(
        arena,
        said.len > 0 ? str_format(arena, "%.*s: %.*s", STR_ARG(headline), STR_ARG(detail.summary))
                     : headline,
        str_format(arena, "%.*s " CAUSE_ID_FORMAT, STR_ARG(headline), detail.id));
}

void command_failure_add(ExplanationDraft *draft, const Attempt *attempt,
                         const CommandRecord *record)
{
    Arena *arena = draft->text.arena;
    draft_add_headline(draft, str_format(arena, "%.*s %.*s", STR_ARG(name_of(attempt, record)),
                                         STR_ARG(describe_ending(arena, record))));
    Str output = add_output(draft, attempt, record);
    bool has_succeeded = record->exit_code == 0 && !record->signal;
    Cause cause =
        has_succeeded ? (Cause){0} : cause_of_output(arena, output, names_of(attempt, record));
    const CommandRecord *source;
    Str hidden = add_hidden_error(draft, attempt, record, &source);
    if (!hidden.ptr)
        add_producers_messages(draft, attempt, record);
    else if (!has_succeeded && (!cause.id || record->notes.check))
        cause = cause_of_output(arena, hidden, names_of(attempt, source));
    /* FileCheck says the same of an empty input, whatever left it empty. */
    if (!hidden.ptr && pipeline_of(attempt, record) < record &&
        str_starts_with(output, STR("FileCheck error: '<stdin>' is empty"))) {
        Str summary = str_format(arena, "%.*s printed nothing to check",
                                 STR_ARG(name_of(attempt, record - 1)));
        cause = cause_new(arena, summary, summary);
    }
    draft->facts.cause = cause.id ? cause : cause_of_ending(draft, attempt, record, output);
}

void command_failure_add_timeout(ExplanationDraft *draft, const Attempt *attempt,
                                 const CommandRecord *record)
{
    Arena *arena = draft->text.arena;
    Str name = styled_clip(arena, name_of(attempt, record));
    Str summary = str_format(arena, "%s did not end in time", name.ptr);
    vec_each (holder, &record->holders) {
        summary = str_format(arena, "%s had ended, but '%.*s' still held its output open", name.ptr,
                             STR_ARG(holder->name));
        styled_printf(&draft->text, INK_PLAIN, "  %s (pid %d)\n", summary.ptr, holder->pid);
    }
    if (record->holders.len > 0)
        styled_printf(&draft->text, INK_PLAIN,
                      "  End that process, or give it other streams: >/dev/null 2>&1\n");
    add_output(draft, attempt, record);
    draft->facts.cause = cause_new(arena, summary, summary);
}
