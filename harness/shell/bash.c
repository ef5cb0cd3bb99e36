#include "harness/shell/bash.h"

#include "base/text.h"
#include "harness/shell/capture.h"
#include "harness/shell/pipeline.h"
#include "harness/shell/words.h"

/* A failure inside $(...) goes unnoticed, so each file is tested for afterwards. */
static Str expand_readfile(Arena *arena, Str text)
{
    Buf command = buf_new(arena), tests = buf_new(arena);
    for (Str before, path; words_take_readfile(&text, &before, &path);) {
        buf_add(&command, before);
        buf_add_c(&command, "$(cat ");
        text_add_shell_word(&command, path);
        buf_add_c(&command, ")");
        buf_add_c(&tests, " && test -e ");
        text_add_shell_word(&tests, path);
    }
    buf_add(&command, text);
    buf_add(&command, buf_str(&tests));
    return buf_str(&command);
}

/* The line is announced with tracing off. Its own braces keep a `&` from taking in the rest. */
static void add_line(Buf *script, Arena *arena, const ShellLine *line, bool traces)
{
    Str command = expand_readfile(arena, str_trim(line->text));
    Str label = shell_line_label(arena, line);
    Str notice = command.len > 0
                     ? str_concat(arena, command, str_format(arena, " # %s", label.ptr))
                     : str_format(arena, "%s has no command after substitutions", label.ptr);
    buf_add_c(script, "{ { set +x; } 2>/dev/null && printf '%s\\n' ");
    text_add_shell_word(script, notice);
    buf_add_c(script, traces ? " >&2 && { set -x; } 2>/dev/null" : " >&2");
    if (command.len > 0) {
        buf_add_c(script, " && { ");
        buf_add(script, expand_readfile(arena, line->text));
        buf_add_c(script, "; }");
    }
    buf_add_c(script, "; }");
}

/* Takes any lone `.` with a word after it for the command of that name. */
static bool may_source_file(Str text)
{
    for (size_t i = 0; i + 1 < text.len; i++)
        if (text.ptr[i] == '.' && char_is_blank(text.ptr[i + 1]) &&
            (i == 0 || char_is_in(text.ptr[i - 1], " \t;&|(")))
            return true;
    return str_contains(text, STR("source "));
}

/* A trace would show what they stand for, and that may be a secret. */
static bool may_expand_variables(ShellLines lines)
{
    vec_each (line, &lines)
        if (str_contains(line->text, STR("$")) || str_contains(line->text, STR("`")) ||
            may_source_file(line->text))
            return true;
    return false;
}

static int write_script(const Shell *shell)
{
    const ShellJob *job = shell->job;
    Arena arena = {0};
    Buf script = buf_new(&arena);
    bool traces = !may_expand_variables(job->lines);
    buf_add_c(&script, job->pipefail ? "set -o pipefail;set -x;" : "set -x;");
    vec_each (line, &job->lines) {
        if (line != job->lines.items)
            buf_add_c(&script, " &&\n");
        add_line(&script, &arena, line, traces);
    }
    buf_add_byte(&script, '\n');
    int error = fs_write(&shell->fs, job->bash_script, buf_str(&script));
    arena_free(&arena);
    return error;
}

/* Goes by the announcements, which come in the lines' order. */
static const ShellLine *find_last_announced(const ShellJob *job, Str log)
{
    const ShellLine *last = NULL;
    size_t gap = str_find(log, STR(CAPTURE_GAP_MARK));
    log = str_skip(log, gap == STR_NOT_FOUND ? 0 : gap);
    Arena arena = {0};
    vec_each (line, &job->lines) {
        Str notice = str_format(&arena, " # %s\n", shell_line_label(&arena, line).ptr);
        size_t at = str_find(log, notice);
        if (at != STR_NOT_FOUND) {
            last = line;
            log = str_skip(log, at + notice.len);
        }
    }
    arena_free(&arena);
    return last;
}

/* The test's PATH is for its own commands, and may well have no bash. */
Str bash_find(Shell *shell)
{
    Str path = env_get(shell->job->env, STR("PATH"));
    Str bash = fs_find_program(&shell->fs, shell->arena, STR("bash"),
                               str_format(shell->arena, "%.*s:/bin:/usr/bin", STR_ARG(path)));
    return bash.len > 0 ? bash : STR("/bin/bash");
}

int bash_run(Shell *shell)
{
    const ShellJob *job = shell->job;
    ShellResult *result = shell->result;
    result->used_bash = true;
    int error = write_script(shell);
    if (error)
        return shell_give_up(shell, "cannot write '%.*s': %s", STR_ARG(job->bash_script),
                             file_error(error));
    StrList args = {0};
    vec_push(shell->arena, &args, bash_find(shell));
    vec_push(shell->arena, &args, job->bash_script);
    int status = pipeline_run_program(shell, args);
    CommandRecord *record = vec_last(&result->commands);
    result->lines_reached = job->lines.len;
    if (status != 0 || shell_has_ended(shell)) {
        shell->line = record->line = find_last_announced(job, record->err);
        if (shell->line)
            result->lines_reached = (size_t)(shell->line - job->lines.items) + 1;
    }
    return status;
}
