/* Cuts lines into words, and compares two lines word by word. Keeps no state. */
#ifndef HARNESS_TEXT_WORD_DIFF_H
#define HARNESS_TEXT_WORD_DIFF_H
#include "base/str.h"

static inline bool char_is_in_word(char c)
{
    return char_is_alnum(c) || c == '_' || (unsigned char)c >= 0x80;
}

/* Takes a word, a run of blanks or one other byte from a text that is not empty. */
Str word_take_token(Str *text);
/* Moves past the next word. Empty if there is none. */
Str word_take(Str *text);

typedef struct {
    Str sides[2]; /* Slices of the old line and of the new one; one may be empty. */
} WordChange;
typedef VEC(WordChange) WordChanges;

/* From left to right. Long lines with little in common give one change. */
WordChanges word_diff(Arena *arena, Str old_line, Str new_line);
/* Whether the changes leave so much of the old line that the new one is a form of it. */
bool word_diff_is_slight(Str old_line, WordChanges changes);

/* Where the text first has this word, and not as a part of another; NULL if nowhere. */
const char *word_find(Str text, Str word);
#endif
