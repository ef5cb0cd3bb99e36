/* Reads the start of a line as the directive that its writer may have meant. */
#ifndef HARNESS_LINT_SPELLING_H
#define HARNESS_LINT_SPELLING_H
#include "base/str.h"

typedef struct {
    Str leader; /* The signs that open the comment, without blanks around them. */
    Str word;   /* With any {LITERAL}. */
    Str rest;   /* Of the line. */
    bool has_colon;
} Opening;

/* The first word of the text, which may only follow blanks and signs. Empty if there is none. */
Opening spelling_opening(Str text);

/* The rest of the line after the colon, even if that stands apart or was typed as ";". */
Str spelling_after_colon(const Opening *opening);

bool spelling_has_lower_case(Str word);
bool spelling_has_pattern_syntax(Str text);
/* Told by its small words, as in "that the loop is gone". */
bool spelling_is_prose(Str text);
/* In capitals, and with "-" for "_". */
Str spelling_fold(Arena *arena, Str text);

/* The word without "-NEXT", "-COUNT-3", "{LITERAL}" or the like. */
Str spelling_stem(Str word);

/* Stands in a correction for the number that a COUNT lacks. */
#define SPELLING_ANY_COUNT "n"

/* The directive of one of the prefixes that `word` is a slip for, without a colon; or empty. */
Str spelling_correct(Arena *arena, Str word, StrList prefixes);
#endif
