/* Why a test failed, in brief. Its size does not grow with the test's output. */
#ifndef HARNESS_MODEL_EXPLANATION_H
#define HARNESS_MODEL_EXPLANATION_H
#include "harness/cause/cause.h"

enum { SIDE_EXPECTED, SIDE_ACTUAL, SIDE_COUNT };

typedef struct {
    size_t number; /* From 1; 0 if unknown. */
    /* The text, of which the second part, the fourth and so on differ from the other side. Empty if
     * the row has no line on this side. */
    StrList parts;
} ComparedLine;

/* An expected line beside the actual line that belongs to it. */
typedef struct {
    ComparedLine sides[SIDE_COUNT];
    bool differs;
} ComparedRow;
typedef VEC(ComparedRow) ComparedRows;

/* Any part may be empty. */
typedef struct {
    Str headline; /* One line. */
    /* About a dozen lines, safe for a terminal; the second has ANSI colours. */
    Str plain, coloured;
    Str file; /* Absolute; with `line` and `column`, the place to look at first. */
    size_t line, column;
    Str expected, actual;              /* The texts around the failure. */
    size_t expected_line, actual_line; /* Where it is in each, from 1; or 0. */
    ComparedRows rows;                 /* The same, aligned. */
    Cause cause;
} Explanation;
#endif
