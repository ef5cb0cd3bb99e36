#include "harness/cause/output.h"

#include "base/buf.h"
#include "harness/cause/change.h"
#include "harness/cause/errors.h"
#include "harness/cause/stack.h"

enum { MAX_MESSAGE_BYTES = 1024 };

static bool is_in_path(char c)
{
    return !char_is_space(c) && !char_is_in(c, "'\"`()[],=");
}

/* Leaves each path its last name only, with "FILE" in place of the test's own. */
static Str without_folders(Arena *arena, Str text, Str test_file)
{
    Buf out = buf_new(arena);
    for (text = str_head(text, MAX_MESSAGE_BYTES); text.len > 0;) {
        Str path = str_take_while(&text, is_in_path);
        Str name = str_skip(path, str_find_last_byte(path, '/') + 1);
        buf_add(&out, test_file.len > 0 ? str_replace(arena, name, test_file, STR("FILE")) : name);
        buf_add(&out, str_head(text, 1));
        text = str_skip(text, 1);
    }
    return buf_str(&out);
}

/* Without a first field like "YAML:78:20:". */
static Str without_place(Str message)
{
    Str rest = message, field = str_take_until(&rest, ' ');
    bool is_place = str_consume_suffix(&field, STR(":")) && str_contains(field, STR(":")) &&
                    char_is_digit(field.ptr[field.len - 1]);
    return is_place && rest.len > 0 ? rest : message;
}

static size_t count_words(Str text)
{
    size_t count = 0;
    while (word_take(&text).len > 0)
        count++;
    return count;
}

/* Two tools that share a library say the same in their own names. */
static Str key_of(Arena *arena, Str message, Str tool)
{
    Str shape = cause_shape(arena, message);
    Buf key = buf_new(arena);
    for (Str word; (word = word_take(&shape)).len > 0;) {
        Str from_word = str_between(word.ptr, str_end(shape)), rest = from_word;
        if (tool.len > 0 && str_consume(&rest, tool) && !(rest.len && char_is_in_word(rest.ptr[0])))
            shape = rest;
        else
            buf_printf(&key, "%.*s ", STR_ARG(word));
    }
    return key.len ? buf_str(&key) : message;
}

Cause cause_of_message(Arena *arena, Str line, CauseNames names)
{
    /* All that GoogleTest's "a.cc:12: Failure" says is the place. */
    if (str_ends_with(line, STR(": Failure"))) {
        Str place = without_folders(arena, line, (Str){0});
        return cause_new(arena, place, place);
    }
    Str message = without_folders(arena, without_place(errors_message(line)), names.test_file);
    return cause_new(arena, message, key_of(arena, message, names.tool));
}

static Str line_below(Str output, Str line)
{
    Str rest = str_between(str_end(line), str_end(output));
    str_take_line(&rest);
    return str_take_line(&rest);
}

/* The quoted line without the comment sign and the directive's name. */
static Str pattern_in(Str quoted, Str message)
{
    Str name = str_head(message, str_find_byte(message, ':') + 1);
    size_t at = str_find(quoted, name);
    return str_trim(at == STR_NOT_FOUND ? quoted : str_skip(quoted, at + name.len));
}

/* FileCheck as a program words all failures alike, and quotes below what differs. */
static Cause cause_of_check_message(Arena *arena, Str output, Str line)
{
    Str message = errors_message(line), pattern = pattern_in(line_below(output, line), message);
    if (str_contains(message, STR(": excluded string found in input")))
        return cause_of_line(arena, pattern, "is forbidden, but is there");
    if (str_contains(message, STR(" the previous match")))
        return cause_of_line(arena, pattern, "is on another line");
    if (!str_contains(message, STR(": expected string not found in input")))
        return (Cause){0};
    Str notes = str_between(str_end(line), str_end(output));
    notes = str_head(notes, str_find(notes, STR(": error: ")));
    size_t hint = str_find(notes, STR("note: possible intended match here"));
    Str near = {0};
    if (hint != STR_NOT_FOUND)
        near = str_trim(line_below(notes, str_slice(notes, hint, hint + 1)));
    return cause_of_lines(arena, pattern, near);
}

static Cause joined(Arena *arena, Cause first, Str separator, Cause second)
{
    return cause_new(arena,
                     str_concat(arena, first.summary, str_concat(arena, separator, second.summary)),
                     str_format(arena, CAUSE_ID_FORMAT CAUSE_ID_FORMAT, first.id, second.id));
}

static Cause cause_of_error(Arena *arena, Str output, CauseNames names)
{
    Str line = errors_find_first(output);
    if (!line.ptr)
        return (Cause){0};
    Cause cause = cause_of_check_message(arena, output, line);
    if (cause.id)
        return cause;
    cause = cause_of_message(arena, line, names);
    /* A verifier names the culprit on a line of its own: "ptr @llvm.coro.end". */
    Str next = str_trim(line_below(output, line));
    bool names_culprit = str_ends_with(line, STR("!")) && count_words(next) > 0 &&
                         str_count_byte(next, ' ') <= 1 && !str_ends_with(next, STR(":"));
    return names_culprit ? joined(arena, cause, STR(" "), cause_of_message(arena, next, names))
                         : cause;
}

Cause cause_of_output(Arena *arena, Str output, CauseNames names)
{
    StrList functions = stack_top_functions(arena, output);
    stack_remove_final_frames(&output);
    /* From here on a crash report only quotes the command. */
    output = str_head(output, str_find(output, STR("PLEASE submit a bug report")));
    output = str_head(output, str_find(output, STR("Stack dump:")));
    Cause error = cause_of_error(arena, output, names);
    if (functions.len == 0)
        return error;
    const Str *named = functions.items;
    while (named < vec_last(&functions) && stack_is_nameless(*named))
        named++;
    Cause frames = cause_new(arena, *named, str_join(arena, functions, STR("\n")));
    return joined(arena, error, error.id ? STR(" in ") : STR("a crash in "), frames);
}

Cause cause_of_log(Arena *arena, Str log, CauseNames names)
{
    /* lit frames what each command printed, and the last RUN line is the one that failed. */
    Buf printed = buf_new(arena);
    bool is_framed = false;
    for (Str rest = log; rest.len > 0;) {
        Str line = str_take_line(&rest);
        if (str_starts_with(line, STR("# RUN: at line "))) {
            is_framed = true;
            printed.len = 0;
        } else if (str_consume(&line, STR("# | "))) {
            buf_add(&printed, line);
            buf_add_byte(&printed, '\n');
        }
    }
    return cause_of_output(arena, is_framed ? buf_str(&printed) : log, names);
}
