#include "matcher/report/columns.h"

#include "base/demangle.h"
#include "base/path.h"
#include "base/text.h"

enum { GAP = 2, INDENT = 4, NARROWEST_COLUMN = 12 };
/* Names and paths give way to a reason of this width, as long as a name keeps that one. */
enum { USUAL_REASON = 28, COMFORTABLE_NAME = 44 };
/* Without a limit, a longer cell pushes the rest of its own row aside, and not of all rows. */
enum { WIDEST_PADDING = 48 };

#define ELLIPSIS STR("...")

static bool starts_character(char byte)
{
    return (byte & 0xC0) != 0x80;
}

static size_t width_of(Str text)
{
    size_t width = 0;
    for (size_t i = 0; i < text.len; i++)
        width += starts_character(text.ptr[i]);
    return width;
}

/* In bytes. */
static size_t length_of_first(Str text, size_t characters)
{
    for (size_t i = 0; i < text.len; i++)
        if (starts_character(text.ptr[i]) && characters-- == 0)
            return i;
    return text.len;
}

static Str one_line(Arena *arena, Str text)
{
    Buf safe = buf_new(arena);
    text_add_one_line(&safe, text);
    return buf_str(&safe);
}

static Str keep_end(Arena *arena, Str text, size_t width)
{
    size_t whole = width_of(text);
    if (whole <= width)
        return text;
    text = str_skip(text, length_of_first(text, whole - width + ELLIPSIS.len));
    while (str_consume(&text, STR(".")))
        continue;
    return str_concat(arena, ELLIPSIS, text);
}

static Str fit_path(Arena *arena, Str path, size_t width)
{
    return width_of(path) <= width ? path : keep_end(arena, path_name(path), width);
}

Str columns_fit_name(Arena *arena, Str name, size_t width)
{
    name = one_line(arena, name);
    width = MAX_OF(width, NARROWEST_COLUMN);
    return width_of(name) <= width ? name : keep_end(arena, demangle_outline(arena, name), width);
}

void columns_add_row(Columns *columns, Row row)
{
    for (size_t i = 0; columns->kinds[i] != COLUMN_END; i++)
        row.cells[i] = one_line(columns->arena, row.cells[i]);
    vec_push(columns->arena, &columns->rows, row);
}

/* Narrows the widest of the names and paths until there is room for a reason, or a name would have
 * less than `least`. A name gets twice the room of a path. */
static void narrow(const Columns *columns, size_t *widths, size_t reason_width, size_t least)
{
    for (;;) {
        size_t sum = reason_width, most = least, *widest = NULL;
        for (size_t i = 0; columns->kinds[i] != COLUMN_REASON; i++) {
            ColumnKind kind = columns->kinds[i];
            size_t weighed = kind == COLUMN_NAME   ? widths[i]
                             : kind == COLUMN_PATH ? 2 * widths[i]
                                                   : 0;
            sum += widths[i] + GAP;
            if (widths[i] > NARROWEST_COLUMN && weighed > most) {
                most = weighed;
                widest = &widths[i];
            }
        }
        if (sum <= columns->width || !widest)
            return;
        --*widest;
    }
}

static void measure(const Columns *columns, size_t *widths)
{
    size_t most = columns->width == SIZE_MAX ? WIDEST_PADDING : SIZE_MAX;
    memset(widths, 0, MOST_COLUMNS * sizeof *widths);
    vec_each (row, &columns->rows)
        for (size_t i = 0; columns->kinds[i] != COLUMN_END; i++)
            widths[i] = MAX_OF(widths[i], MIN_OF(width_of(row->cells[i]), most));
}

static void shorten_cells(const Columns *columns)
{
    size_t widths[MOST_COLUMNS];
    measure(columns, widths);
    narrow(columns, widths, USUAL_REASON, COMFORTABLE_NAME);
    narrow(columns, widths, strlen("REASON"), 0);
    vec_each (row, &columns->rows) {
        for (size_t i = 0; columns->kinds[i] != COLUMN_END; i++) {
            if (columns->kinds[i] == COLUMN_NAME)
                row->cells[i] = columns_fit_name(columns->arena, row->cells[i], widths[i]);
            if (columns->kinds[i] == COLUMN_PATH)
                row->cells[i] = fit_path(columns->arena, row->cells[i], widths[i]);
        }
    }
}

/* Breaks at spaces, and within a word that is longer than a line. */
static void add_wrapped(Buf *out, Str text, size_t width)
{
    width = MAX_OF(width, NARROWEST_COLUMN + INDENT) - INDENT;
    while (text.len > 0) {
        size_t length = length_of_first(text, width);
        size_t space = str_find_last_byte(str_head(text, length + 1), ' ');
        if (length < text.len && space != STR_NOT_FOUND)
            length = space;
        buf_add_repeated(out, ' ', INDENT);
        buf_add(out, str_head(text, length));
        buf_add_byte(out, '\n');
        text = str_trim_left(str_skip(text, length));
    }
}

static void print_row(const Columns *columns, const Row *row, const size_t *widths, Buf *out)
{
    Buf line = buf_new(columns->arena);
    size_t i = 0;
    for (; columns->kinds[i] != COLUMN_REASON; i++) {
        Str cell = row->cells[i];
        size_t padding = widths[i] - MIN_OF(widths[i], width_of(cell));
        size_t before = columns->kinds[i] == COLUMN_NUMBER ? padding : 0;
        buf_add_repeated(&line, ' ', before);
        buf_add(&line, cell);
        buf_add_repeated(&line, ' ', padding - before + GAP);
    }
    Str reason = row->cells[i];
    bool reason_fits = width_of(buf_str(&line)) + width_of(reason) <= columns->width;
    if (reason_fits)
        buf_add(&line, reason);
    buf_add(out, str_trim_right(buf_str(&line)));
    buf_add_byte(out, '\n');
    if (!reason_fits)
        add_wrapped(out, reason, columns->width);
    buf_add(out, row->below);
}

void columns_print(Columns *columns, Buf *out)
{
    if (columns->rows.len < 2)
        return;
    size_t widths[MOST_COLUMNS];
    if (columns->width != SIZE_MAX)
        shorten_cells(columns);
    measure(columns, widths);
    vec_each (row, &columns->rows)
        print_row(columns, row, widths, out);
    buf_add_byte(out, '\n');
}
