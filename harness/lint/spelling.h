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

bool spelling_is_prefix_char(char c);

/* The word without "-NEXT", "-COUNT-3", "{LITERAL}" or the like. */
Str spelling_stem(Str word);

/* The directive of one of the prefixes that `word` is a slip for, without a colon; or empty. */
Str spelling_correct(Arena *arena, Str word, StrList prefixes);
#endif
