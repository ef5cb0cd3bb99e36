#include "harness/explain/draft.h"

#include "base/text.h"

enum { EXCERPT_LINES_BEFORE = 5, EXCERPT_LINES = 30, MAX_EXCERPT_BYTES = 4096 };

static void finish_headline(ExplanationDraft *draft, Str headline)
{
    draft->facts.headline = headline;
    styled_add(&draft->text, INK_TROUBLE, styled_clip(draft->text.arena, headline));
    styled_add(&draft->text, INK_PLAIN, STR("\n"));
}

void draft_add_headline(ExplanationDraft *draft, Str headline)
{
    styled_add(&draft->text, INK_PLAIN, STR("  "));
    finish_headline(draft, headline);
}

void draft_add_placed_headline(ExplanationDraft *draft, Str headline)
{
    styled_add_place(&draft->text, draft->facts.file, draft->facts.line, draft->facts.column);
    finish_headline(draft, headline);
}

void draft_set_excerpt(ExplanationDraft *draft, int side, Str text, const char *at)
{
    const char *start = line_around(text, at).ptr;
    size_t line = 1;
    for (; line <= EXCERPT_LINES_BEFORE && start > text.ptr; line++) {
        const char *earlier = line_around(text, start - 1).ptr;
        if (at - earlier > MAX_EXCERPT_BYTES / 2)
            break;
        start = earlier;
    }
    Str rest = str_between(start, str_end(text));
    for (int i = 0; i < EXCERPT_LINES; i++)
        str_take_until(&rest, '\n');
    Explanation *facts = &draft->facts;
    *(side == SIDE_EXPECTED ? &facts->expected : &facts->actual) = str_between(start, rest.ptr);
    *(side == SIDE_EXPECTED ? &facts->expected_line : &facts->actual_line) = line;
}

const Explanation *draft_keep(Arena *kept, ExplanationDraft *draft)
{
    Arena *scratch = draft->text.arena;
    Explanation *copy = NEW(kept, Explanation);
    *copy = draft->facts;
    copy->headline = str_copy(kept, text_visible(scratch, styled_clip(scratch, copy->headline)));
    copy->plain = str_copy(kept, buf_str(&draft->text.plain));
    copy->coloured = str_copy(kept, buf_str(&draft->text.coloured));
    copy->file = str_copy(kept, copy->file);
    copy->expected = str_copy(kept, str_head(copy->expected, MAX_EXCERPT_BYTES));
    copy->actual = str_copy(kept, str_head(copy->actual, MAX_EXCERPT_BYTES));
    copy->rows = rows_keep(kept, draft->rows);
    copy->cause.summary = str_copy(kept, copy->cause.summary);
    return copy;
}
