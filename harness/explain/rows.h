/* Expected lines beside the actual lines that belong to them. The texts are borrowed. */
#ifndef HARNESS_EXPLAIN_ROWS_H
#define HARNESS_EXPLAIN_ROWS_H
#include "harness/model/explanation.h"
#include "harness/text/styled_text.h"
#include "harness/text/word_diff.h"

enum { MAX_ROWS = 32 };

typedef struct {
    Str sides[SIDE_COUNT];      /* `ptr` is NULL where the row has no line. */
    size_t numbers[SIDE_COUNT]; /* From 1, or 0. */
    Str head;                   /* What precedes a pattern: "CHECK-NEXT: ". */
    WordChanges changes;        /* Slices of the sides. */
    bool differs;
    bool is_alike; /* The lines differ in some words, and are not two unrelated ones. */
} Row;
typedef VEC(Row) Rows;

/* The slices of one side that differ. */
StrList row_marks(Arena *arena, const Row *row, int side);
/* For a row that differs. */
Cause row_cause(Arena *arena, const Row *row);

/* Adds the rows as a diff, starting just before the first that differs. */
void rows_add_diff(StyledText *text, Rows rows);
/* A copy of bounded size that borrows nothing. */
ComparedRows rows_keep(Arena *kept, Rows rows);

/* The whole line in which `at` lies, without its LF. */
Str line_around(Str text, const char *at);
/* `ptr` is NULL after the last line. */
Str line_after(Str text, Str line);
#endif
