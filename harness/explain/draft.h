/* An explanation while its parts are being written. All of it lives in the text's arena, or points
 * into the attempt. */
#ifndef HARNESS_EXPLAIN_DRAFT_H
#define HARNESS_EXPLAIN_DRAFT_H
#include "harness/explain/rows.h"
#include "harness/text/styled_text.h"

typedef struct {
    StyledText text;
    Explanation facts; /* Without its texts and rows. */
    Rows rows;
} ExplanationDraft;

/* Sets the headline, and adds it as a line. */
void draft_add_headline(ExplanationDraft *draft, Str headline);
/* The same, after the place that `facts` has. */
void draft_add_placed_headline(ExplanationDraft *draft, Str headline);
/* Sets one side's excerpt to the lines around `at`, which lies in `text`. */
void draft_set_excerpt(ExplanationDraft *draft, int side, Str text, const char *at);

/* A copy in `kept` that borrows nothing. */
const Explanation *draft_keep(Arena *kept, ExplanationDraft *draft);
#endif
