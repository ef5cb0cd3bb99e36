/* lit's log of a test. Its layout is interface, since people's scripts read it. */
#include "base/text.h"
#include "harness/shell/shell.h"

enum { FRAME_WIDTH = 26, REDIRECTED_BYTES_SHOWN = 1024 };

static bool is_blank(Str text)
{
    return str_trim(text).len == 0;
}

static void add_frame_line(Buf *out, const char *corner, Str title)
{
    buf_printf(out, "# %s---%.*s", corner, STR_ARG(title));
    buf_add_repeated(out, '-', FRAME_WIDTH - MIN_OF(title.len, FRAME_WIDTH));
    buf_add_byte(out, '\n');
}

static void add_prefixed(Buf *out, const char *prefix, Str text)
{
    while (text.len > 0) {
        buf_add_c(out, prefix);
        buf_add(out, str_take_line(&text));
        buf_add_byte(out, '\n');
    }
}

static void add_framed(Buf *out, Str title, Str text, size_t limit)
{
    if (is_blank(text))
        return;
    add_frame_line(out, ".", title);
    add_prefixed(out, "# | ", str_head(text, limit));
    if (text.len > limit)
        buf_add_c(out, "# | ...\n");
    add_frame_line(out, "`", text.len > limit ? STR("data was truncated") : STR(""));
}

static void add_command_line(Buf *out, const ShellCommand *command)
{
    bool leads = true;
    buf_add_c(out, "# executed command:");
    vec_each (word, &command->words) {
        leads &= str_is(word->text, "!");
        buf_add_byte(out, ' ');
        if (leads)
            buf_add(out, word->text);
        else
            text_add_shell_word(out, word->text);
    }
    buf_add_byte(out, '\n');
}

static void add_command(Buf *out, Arena *arena, const CommandRecord *record, Str message)
{
    Str err = message.len > 0 ? str_concat(arena, record->err, message) : record->err;
    bool is_silent = is_blank(record->out) && is_blank(err);
    add_command_line(out, record->command);
    if (is_silent && record->status == 0 && !record->cancelled)
        return;
    for (size_t fd = 0; fd < COUNT_OF(record->files); fd++)
        add_framed(
            out,
            str_format(arena, "redirected output from '%.*s'", STR_ARG(record->files[fd].path)),
            record->redirected[fd], REDIRECTED_BYTES_SHOWN);
    add_framed(out, STR("command stdout"), record->out, SIZE_MAX);
    add_framed(out, STR("command stderr"), err, SIZE_MAX);
    if (is_silent)
        buf_add_c(out, "# note: command had no output on stdout or stderr\n");
    if (record->status != 0)
        buf_printf(out, "# error: command failed with exit status: %d\n", record->status);
    if (record->cancelled)
        buf_add_c(out, "# error: command was stopped by a timeout or by the end of the run\n");
}

static void add_trace(Buf *out, Arena *arena, const ShellResult *result)
{
    size_t next = 0;
    for (size_t i = 0; i < result->lines_reached; i++) {
        const ShellLine *line = &result->lines.items[i];
        buf_printf(out, "# %s", shell_line_label(arena, line).ptr);
        buf_add_c(out, is_blank(line->text) ? " has no command after substitutions" : "\n");
        buf_add(out, str_trim_left(line->text));
        buf_add_byte(out, '\n');
        for (; next < result->commands.len && result->commands.items[next].line == line; next++) {
            const CommandRecord *record = &result->commands.items[next];
            add_command(out, arena, record, record == result->decisive ? result->message : STR(""));
        }
    }
    if (!result->decisive)
        add_prefixed(out, "# ", result->message);
}

static void add_section(Buf *out, const char *stream, Str text)
{
    if (text.len == 0)
        return;
    buf_printf(out, "Command Output (%s):\n--\n", stream);
    buf_add(out, text);
    buf_add_c(out, "\n--\n");
}

void shell_add_log(Buf *out, const ShellResult *result)
{
    Arena arena = {0};
    buf_printf(out, "Exit Code: %d\n\n", result->status);
    if (result->commands.len > 0 && !result->commands.items[0].command) {
        const CommandRecord *program = result->commands.items;
        add_section(out, "stdout", program->out);
        add_section(out, "stderr", str_concat(&arena, program->err, result->message));
    } else {
        Buf trace = buf_new(&arena);
        add_trace(&trace, &arena, result);
        add_section(out, "stdout", buf_str(&trace));
    }
    arena_free(&arena);
}
