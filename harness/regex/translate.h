/* Writes a tree in PCRE2's syntax. What the user wrote is never passed through, since the two
 * dialects give the same text different meanings. */
#ifndef HARNESS_REGEX_TRANSLATE_H
#define HARNESS_REGEX_TRANSLATE_H
#include "base/map.h"
#include "harness/regex/tree.h"

typedef enum {
    CALLOUT_STEP = 1, /* Follows every choice and repeat. */
    CALLOUT_TEXT,     /* Must compare a text that is too long for PCRE2; the pattern skips it. */
    CALLOUT_END,
} Callout;

typedef struct {
    Str pattern;      /* To be compiled as multi-line, with LF as the line end. */
    IdMap long_texts; /* From the offset just after a CALLOUT_TEXT to its Str. */
} Translation;

/* Only `with_callouts` gives callouts, and groups that capture. */
Translation regex_translate(Arena *arena, const RegexTree *tree, bool with_callouts);
#endif
