/* What lint says of a test: all that the baseline, --fix and the outputs read. */
#ifndef HARNESS_LINT_FINDING_H
#define HARNESS_LINT_FINDING_H
#include "base/diag.h"
#include "harness/lint/rule.h"

/* The edit that mends a slip. It adds no line and removes none. */
typedef struct {
    Str old;    /* In the file's text. `ptr` is NULL if there is no sure edit. */
    Str text;   /* What takes its place. */
    Str prefix; /* Of the directive that it brings to life, if it does. */
} Repair;

typedef struct {
    LintRule rule;
    Source source;     /* The name is absolute. */
    SourcePlace place; /* The line is 0 for the whole file. */
    size_t length;     /* Of the faulty text at that place. */
    Str problem, fix;  /* One line each. `fix` may be empty. */
    Str subject;       /* Tells it from the rule's other findings in the test, wherever it moves. */
    Str note;          /* From the baseline or from --fix; may be empty. */
    Repair repair;
    bool is_known; /* The baseline holds it. */
} Finding;

/* Sorted by file and place. */
typedef VEC(Finding) Findings;

void findings_sort(Findings *findings);

/* Adds copies that live in `arena`, without the file's text. A repair's `old` then only tells that
 * there is one. */
void findings_keep(Arena *arena, Findings *kept, Findings findings);

/* Adds the place, the problem, the line and the fix, safe for a terminal. */
void finding_print(Buf *out, const Finding *finding);
/* The same for the first hundred that are not known, then the number of any others. */
void findings_print(Buf *out, Findings findings);

/* The problem, the fix and the note, a line each. */
Str finding_message(Arena *arena, const Finding *finding);
#endif
