#include "harness/update/review.h"

#include "harness/os/keyboard.h"
#include "harness/text/styled_text.h"
#include "harness/text/word_diff.h"

#include <unistd.h>

enum { MAX_SHOWN_LINES = 200, REVIEW_CONTEXT = 3, MAX_ANSWER_BYTES = 16 };

static LineDiff compare(Arena *arena, Str old, Str new)
{
    return line_diff(arena, line_diff_split(arena, old), line_diff_split(arena, new));
}

static void add_file_name(StyledText *styled, const Draft *draft)
{
    styled_printf(styled, INK_BOLD, "%.*s%s", STR_ARG(styled_path(styled, draft->path)),
                  draft->original.ptr ? "" : " (new)");
    styled_add(styled, INK_PLAIN, STR("\n"));
}

void review_add_changes(Buf *out, const Trial *trial)
{
    StyledText styled = styled_new(trial->arena);
    vec_each (draft, &trial->drafts) {
        if (!draft->is_applied)
            continue;
        LineDiff diff = compare(trial->arena, draft->original, draft->text);
        add_file_name(&styled, draft);
        styled_add_diff(&styled, &diff, 0, MAX_SHOWN_LINES);
    }
    buf_add(out, buf_str(&styled.plain));
}

/* Reads no further than the line's end. Returns false at the input's end or on an interrupt. */
static bool read_line(const Cancel *cancel, Buf *answer)
{
    for (;;) {
        cancel_wait(cancel, STDIN_FILENO, -1);
        char c;
        if (cancel_is_raised(cancel) || read(STDIN_FILENO, &c, 1) != 1)
            return answer->len > 0 && !cancel_is_raised(cancel);
        if (c == '\n')
            return true;
        if (answer->len < MAX_ANSWER_BYTES)
            buf_add_byte(answer, char_lower(c));
    }
}

/* One key at a terminal, and otherwise one line. */
static Str read_answer(Arena *arena, const Review *review)
{
    bool is_terminal = isatty(STDIN_FILENO);
    Buf answer = buf_new(arena);
    display_message(review->display,
                    str_format(arena, "Make this change? [y]es, [n]o, [a]ll, [q]uit:%c",
                               is_terminal ? ' ' : '\n'));
    if (!is_terminal)
        return read_line(review->cancel, &answer) ? str_trim(buf_str(&answer)) : STR("q");
    char key = 0;
    if (!keyboard_read_key(review->cancel, &key))
        key = 'q';
    if (char_is_alpha(key))
        buf_add_byte(&answer, char_lower(key));
    display_message(review->display, str_concat(arena, buf_str(&answer), STR("\n")));
    return buf_str(&answer);
}

static bool ask(Arena *arena, Review *review)
{
    while (review->standing == REVIEW_ASK) {
        Str answer = read_answer(arena, review);
        if (answer.len == 0)
            continue;
        if (str_starts_with(STR("yes"), answer) || str_starts_with(STR("no"), answer))
            return answer.ptr[0] == 'y';
        if (str_starts_with(STR("all"), answer))
            review->standing = REVIEW_ACCEPT_ALL;
        if (str_starts_with(STR("quit"), answer))
            review->standing = REVIEW_DECLINE_ALL;
    }
    return review->standing == REVIEW_ACCEPT_ALL;
}

static Str line_of(const LineDiff *diff, size_t side, size_t index)
{
    Str line = diff->lines[side].items[index];
    return str_take_line(&line);
}

static void add_context(StyledText *styled, const LineDiff *diff, size_t start, size_t end)
{
    for (size_t i = start; i < end; i++)
        styled_add_row(styled, (Str){0}, line_of(diff, 0, i));
}

/* Marks the words that differ, if the two lines are mostly alike. */
static bool add_pair(StyledText *styled, Str old, Str new)
{
    WordChanges changes = word_diff(styled->arena, old, new);
    if (!word_diff_is_slight(old, changes))
        return false;
    StrList marks[2] = {0};
    vec_each (change, &changes)
        for (size_t side = 0; side < 2; side++)
            vec_push(styled->arena, &marks[side], change->sides[side]);
    styled_add_marked_row(styled, STR("-"), old, marks[0], INK_EXPECTED);
    styled_add_marked_row(styled, STR("+"), new, marks[1], INK_ACTUAL);
    return true;
}

static void add_whole_line(StyledText *styled, size_t side, Str line)
{
    styled_add_row(styled, side == 0 ? STR("-") : STR("+"), line);
}

/* Where a pair is not alike, the side with more lines left gives one up. */
static void add_changed_lines(StyledText *styled, const LineDiff *diff, const LineChange *change)
{
    size_t at[] = {change->start[0], change->start[1]};
    while (at[0] < change->end[0] || at[1] < change->end[1]) {
        size_t left[] = {change->end[0] - at[0], change->end[1] - at[1]};
        size_t side = left[1] > left[0];
        if (left[0] > 0 && left[1] > 0 &&
            add_pair(styled, line_of(diff, 0, at[0]), line_of(diff, 1, at[1])))
            at[!side]++;
        else
            add_whole_line(styled, side, line_of(diff, side, at[side]));
        at[side]++;
    }
}

static void show_change(Arena *arena, const Review *review, const Draft *draft,
                        const LineDiff *diff, const LineChange *change)
{
    StyledText styled = styled_new(arena);
    size_t start = change->start[0], end = change->end[0];
    styled_add_place(&styled, draft->path, draft->original.ptr ? start + 1 : 0, 1);
    styled_add(&styled, INK_PLAIN,
               draft->original.ptr ? STR("proposed change\n") : STR("proposed new file\n"));
    add_context(&styled, diff, start - MIN_OF(start, REVIEW_CONTEXT), start);
    add_changed_lines(&styled, diff, change);
    add_context(&styled, diff, end, MIN_OF(end + REVIEW_CONTEXT, diff->lines[0].len));
    bool colour = review->display->options->colour && isatty(STDERR_FILENO);
    display_message(review->display, buf_str(colour ? &styled.coloured : &styled.plain));
}

static void copy_lines(Buf *out, StrList lines, size_t start, size_t end)
{
    for (size_t i = start; i < end; i++)
        buf_add(out, lines.items[i]);
}

Str review_file(Arena *arena, Review *review, const Draft *draft)
{
    LineDiff diff = compare(arena, draft->original, draft->text);
    if (diff.changes.len == 0) /* A new file with nothing in it. */
        vec_push(arena, &diff.changes, (LineChange){0});
    Buf text = buf_new(arena);
    size_t copied = 0, accepted = 0;
    vec_each (change, &diff.changes) {
        if (review->standing == REVIEW_ASK)
            show_change(arena, review, draft, &diff, change);
        if (!ask(arena, review))
            continue;
        copy_lines(&text, diff.lines[0], copied, change->start[0]);
        copy_lines(&text, diff.lines[1], change->start[1], change->end[1]);
        copied = change->end[0];
        accepted++;
    }
    copy_lines(&text, diff.lines[0], copied, diff.lines[0].len);
    return accepted > 0 ? buf_str(&text) : draft->original;
}
