#include "harness/text/styled_text.h"

#include "base/path.h"
#include "base/text.h"

enum { MARGIN = 12, BYTES_BEFORE_MARK = 60 };

static const char *const ink_codes[] = {
    [INK_BOLD] = "1",    [INK_FAINT] = "2",      [INK_EXPECTED] = "31",
    [INK_ACTUAL] = "32", [INK_TROUBLE] = "1;31",
};

StyledText styled_new(Arena *arena)
{
    return (StyledText){arena, buf_new(arena), buf_new(arena), path_current(arena)};
}

void styled_add(StyledText *styled, Ink ink, Str text)
{
    Str visible = text_visible(styled->arena, text);
    buf_add(&styled->plain, visible);
    if (ink == INK_PLAIN || visible.len == 0)
        buf_add(&styled->coloured, visible);
    else
        buf_printf(&styled->coloured, "\033[%sm%s\033[0m", ink_codes[ink], visible.ptr);
}

void styled_printf(StyledText *styled, Ink ink, const char *format, ...)
{
    Buf text = buf_new(styled->arena);
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(&text, format, arguments);
    va_end(arguments);
    styled_add(styled, ink, buf_str(&text));
}

/* Moves an offset back to the start of a UTF-8 character. */
static size_t character_start(Str text, size_t at)
{
    for (int steps = 0; steps < 3 && at > 0 && at < text.len && (text.ptr[at] & 0xC0) == 0x80;
         steps++)
        at--;
    return at;
}

Str styled_clip(Arena *arena, Str text)
{
    Str head = str_head(text, character_start(text, STYLED_MAX_LINE_BYTES));
    return str_concat(arena, head, head.len < text.len ? STR("...") : STR(""));
}

Str styled_path(const StyledText *styled, Str path)
{
    if (!path_is_absolute(path) || styled->folder.len == 0)
        return path;
    Str relative = path_relative(styled->arena, styled->folder, path);
    return relative.len < path.len ? relative : path;
}

void styled_add_place(StyledText *styled, Str path, size_t line, size_t column)
{
    Str name = styled_path(styled, path);
    styled_add(styled, INK_PLAIN, STR("  "));
    if (line > 0)
        styled_printf(styled, INK_BOLD, "%.*s:%zu:%zu:", STR_ARG(name), line, MAX_OF(column, 1));
    else
        styled_printf(styled, INK_BOLD, "%.*s:", STR_ARG(name));
    styled_add(styled, INK_PLAIN, STR(" "));
}

static void add_margin(StyledText *styled, Str label)
{
    styled_printf(styled, INK_FAINT, "%*.*s |", MARGIN, STR_ARG(label));
}

void styled_add_row(StyledText *styled, Str label, Str text)
{
    add_margin(styled, label);
    if (text.len > 0)
        styled_add(styled, INK_PLAIN, STR(" "));
    styled_add(styled, INK_PLAIN, styled_clip(styled->arena, text));
    styled_add(styled, INK_PLAIN, STR("\n"));
}

/* Adds the text, and below it `filler` in each of its columns. */
static void add_underlaid(StyledText *styled, Ink ink, Str text, Buf *underlay, char filler)
{
    Str shown =
        str_replace(styled->arena, text_visible(styled->arena, text), STR("\t"), STR("\\t"));
    styled_add(styled, ink, shown);
    for (size_t i = 0; i < shown.len; i++)
        if ((shown.ptr[i] & 0xC0) != 0x80)
            buf_add_byte(underlay, filler);
}

Str styled_excerpt(Str text, StrList marks)
{
    size_t first =
        marks.len && marks.items[0].ptr > text.ptr ? (size_t)(marks.items[0].ptr - text.ptr) : 0;
    size_t start = text.len > STYLED_MAX_LINE_BYTES ? first - MIN_OF(first, BYTES_BEFORE_MARK) : 0;
    return str_slice(text, character_start(text, start),
                     character_start(text, start + STYLED_MAX_LINE_BYTES));
}

void styled_add_signed_row(StyledText *styled, Str label, SignedRow row)
{
    Str text = row.text, rest = styled_excerpt(text, row.marks);
    StrList marks = row.marks;
    Ink ink = row.ink;
    Buf underlay = buf_new(styled->arena);
    add_margin(styled, label);
    add_underlaid(styled, INK_PLAIN, STR(" "), &underlay, ' ');
    add_underlaid(styled, ink, str_from(row.sign), &underlay, ' ');
    add_underlaid(styled, INK_PLAIN, rest.ptr > text.ptr ? STR("...") : STR(""), &underlay, ' ');
    vec_each (mark, &marks) {
        if (mark->ptr < rest.ptr || mark->ptr > str_end(rest))
            continue;
        size_t start = (size_t)(mark->ptr - rest.ptr);
        add_underlaid(styled, INK_PLAIN, str_head(rest, start), &underlay, ' ');
        add_underlaid(styled, ink, str_slice(rest, start, start + mark->len), &underlay, '^');
        rest = str_skip(rest, start + mark->len);
        if (mark->len == 0 && marks.len == 1)
            buf_add_byte(&underlay, '^');
    }
    add_underlaid(styled, INK_PLAIN, rest, &underlay, ' ');
    styled_add(styled, INK_PLAIN, str_end(rest) < str_end(text) ? STR("...\n") : STR("\n"));
    Str carets = str_trim_right(buf_str(&underlay));
    if (row.has_carets && carets.len > 0) {
        add_margin(styled, STR(""));
        styled_add(styled, ink, carets);
        styled_add(styled, INK_PLAIN, STR("\n"));
    }
}

void styled_add_marked_row(StyledText *styled, Str label, Str text, StrList marks, Ink ink)
{
    styled_add_signed_row(styled, label, (SignedRow){"", text, marks, ink, .has_carets = true});
}

void styled_add_tail(StyledText *styled, Str label, Str output, size_t count)
{
    output = str_trim_right(output);
    Str before = output;
    for (; count > 0 && before.len > 0; count--) {
        size_t line_end = str_find_last_byte(before, '\n');
        before.len = line_end == STR_NOT_FOUND ? 0 : line_end;
    }
    for (Str rest = str_skip(output, before.len ? before.len + 1 : 0); rest.len > 0;) {
        styled_add_row(styled, label, str_take_line(&rest));
        label = STR("");
    }
}

static Ink diff_ink(Str line)
{
    if (str_starts_with(line, STR("-")))
        return INK_EXPECTED;
    if (str_starts_with(line, STR("+")))
        return INK_ACTUAL;
    return str_starts_with(line, STR("@")) ? INK_FAINT : INK_PLAIN;
}

void styled_add_diff(StyledText *styled, const LineDiff *diff, size_t context, size_t max_lines)
{
    Buf hunks = buf_new(styled->arena);
    line_diff_add_unified(&hunks, diff, context);
    Str rest = buf_str(&hunks);
    for (size_t shown = 0; shown < max_lines && rest.len > 0; shown++) {
        Str line = str_take_until(&rest, '\n');
        styled_add(styled, INK_PLAIN, STR("    "));
        styled_add(styled, diff_ink(line), styled_clip(styled->arena, line));
        styled_add(styled, INK_PLAIN, STR("\n"));
    }
    if (rest.len > 0)
        styled_printf(styled, INK_PLAIN, "    ... and %zu more lines\n",
                      str_count_byte(rest, '\n'));
}
