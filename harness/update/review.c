#include "harness/update/review.h"

#include "harness/text/styled_text.h"

#include <unistd.h>

enum { MAX_SHOWN_LINES = 200, REVIEW_CONTEXT = 3, MAX_ANSWER_BYTES = 16 };

static LineDiff compare(Arena *arena, Str old, Str new)
{
    return line_diff(arena, line_diff_split(arena, old), line_diff_split(arena, new));
}

static void add_file_name(StyledText *page, const JournalEntry *entry)
{
    styled_printf(page, INK_BOLD, "%.*s%s", STR_ARG(styled_path(page, entry->path)),
                  entry->original.ptr ? "" : " (new)");
    styled_add(page, INK_PLAIN, STR("\n"));
}

void review_add_changes(Buf *out, const Journal *journal)
{
    StyledText page = styled_new(journal->arena);
    vec_each (entry, &journal->entries) {
        if (!journal_entry_is_changed(entry))
            continue;
        LineDiff diff = compare(journal->arena, entry->original, entry->current);
        add_file_name(&page, entry);
        styled_add_diff(&page, &diff, 0, MAX_SHOWN_LINES);
    }
    buf_add(out, buf_str(&page.plain));
}

/* Reads no further than the line's end. Returns false at the input's end or on an interrupt. */
static bool read_answer(const Cancel *cancel, Buf *answer)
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

static bool ask(Arena *arena, Review *review)
{
    while (review->standing == REVIEW_ASK) {
        display_message(review->display,
                        isatty(STDIN_FILENO)
                            ? STR("Make this change? [y]es, [n]o, [a]ll, [q]uit: ")
                            : STR("Make this change? [y]es, [n]o, [a]ll, [q]uit:\n"));
        Buf line = buf_new(arena);
        Str answer = read_answer(review->cancel, &line) ? str_trim(buf_str(&line)) : STR("q");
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

static void add_lines(StyledText *page, StrList lines, size_t start, size_t end, const char *sign,
                      Ink ink)
{
    for (size_t i = start; i < end; i++) {
        styled_printf(page, ink, "    %s", sign);
        styled_add(page, ink, str_take_until(&(Str){lines.items[i].ptr, lines.items[i].len}, '\n'));
        styled_add(page, INK_PLAIN, STR("\n"));
    }
}

static void show_change(Arena *arena, const Review *review, const JournalEntry *entry,
                        const LineDiff *diff, const LineChange *change)
{
    StyledText page = styled_new(arena);
    size_t start = change->start[0], end = change->end[0];
    styled_add_place(&page, entry->path, entry->original.ptr ? start + 1 : 0);
    styled_add(&page, INK_PLAIN,
               entry->original.ptr ? STR("proposed change\n") : STR("proposed new file\n"));
    add_lines(&page, diff->lines[0], start - MIN_OF(start, REVIEW_CONTEXT), start, " ", INK_PLAIN);
    add_lines(&page, diff->lines[0], start, end, "-", INK_EXPECTED);
    add_lines(&page, diff->lines[1], change->start[1], change->end[1], "+", INK_ACTUAL);
    add_lines(&page, diff->lines[0], end, MIN_OF(end + REVIEW_CONTEXT, diff->lines[0].len), " ",
              INK_PLAIN);
    bool colour = review->display->options->colour && isatty(STDERR_FILENO);
    display_message(review->display, buf_str(colour ? &page.coloured : &page.plain));
}

static void copy_lines(Buf *out, StrList lines, size_t start, size_t end)
{
    for (size_t i = start; i < end; i++)
        buf_add(out, lines.items[i]);
}

Str review_file(Arena *arena, Review *review, const JournalEntry *entry, Str proposed)
{
    LineDiff diff = compare(arena, entry->original, proposed);
    if (diff.changes.len == 0) /* A new file with nothing in it. */
        vec_push(arena, &diff.changes, (LineChange){0});
    Buf text = buf_new(arena);
    size_t copied = 0, accepted = 0;
    vec_each (change, &diff.changes) {
        if (review->standing == REVIEW_ASK)
            show_change(arena, review, entry, &diff, change);
        if (!ask(arena, review))
            continue;
        copy_lines(&text, diff.lines[0], copied, change->start[0]);
        copy_lines(&text, diff.lines[1], change->start[1], change->end[1]);
        copied = change->end[0];
        accepted++;
    }
    copy_lines(&text, diff.lines[0], copied, diff.lines[0].len);
    return accepted > 0 ? buf_str(&text) : entry->original;
}
