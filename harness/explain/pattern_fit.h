/* Lays a CHECK pattern over a line that it does not match, and finds the fewest words that differ.
 * A failure's display marks those words, and --update replaces them. */
#ifndef HARNESS_EXPLAIN_PATTERN_FIT_H
#define HARNESS_EXPLAIN_PATTERN_FIT_H
#include "harness/check/run.h"

/* Past either of these there is no fit. The second bounds words of pattern times bytes of line. */
enum { FIT_MAX_LINE_BYTES = 1 << 14, FIT_MAX_CELLS = 1 << 22 };

typedef struct {
    Str pattern, line; /* Slices of the directive's `text` and of the line; one may be empty. */
} FitDifference;

typedef struct {
    size_t piece;
    Str text; /* In the line. */
} FitCapture;

/* A word, sign, blank or piece of the pattern, or what the line has in addition. */
typedef struct {
    Str pattern, line; /* One may be empty. */
    bool is_kept, is_piece;
    size_t piece;
} FitPart;

typedef struct {
    bool exists;
    VEC(FitPart) parts;             /* From left to right, without gaps. */
    VEC(FitDifference) differences; /* From left to right. */
    VEC(FitCapture) captures;
    Str extent;           /* All of the line that the pattern covers. */
    Str broken_piece;     /* The first regex or variable that is among the differences. */
    Str dropped_name;     /* The same among the pieces that stand for names. */
    unsigned cost;        /* About 20 to 30 for each changed word. */
    unsigned resemblance; /* The percentage of the pattern's plain text that the line shares. */
    bool shares_a_word;   /* Or a sign of punctuation. */
    bool swaps_a_name;    /* A piece has taken a choice that is a change. */
} Fit;

/* `line` is part of the result's input. Variables have the values that `result` now holds. */
Fit fit_pattern(Arena *arena, const CheckResult *result, const CheckDirective *directive, Str line);

/* A place in the line that a piece can stand for. */
typedef struct {
    size_t piece;
    Str text;
    bool is_change; /* The piece would have to become another variable. */
} FitChoice;

/* Zeroed, it holds the defaults. */
typedef struct {
    bool covers_line;
    /* By piece; may be NULL. Such a piece is not searched for, and has only its choices. */
    const bool *is_name;
    VEC(FitChoice) choices;
} FitOptions;

Fit fit_pattern_with(Arena *arena, const CheckResult *result, const CheckDirective *directive,
                     Str line, const FitOptions *options);

/* Whether one piece of the pattern matches all of the text. */
bool fit_piece_matches(const CheckResult *result, const CheckDirective *directive, size_t piece,
                       Str text);

/* Gives the variables that the pattern defines the values that they have in the fit. */
void fit_define(Arena *arena, const CheckResult *result, const CheckDirective *directive,
                const Fit *fit);

/* Whether the pattern has no regex and no variable. */
bool fit_is_plain_text(const CheckDirective *directive);
#endif
