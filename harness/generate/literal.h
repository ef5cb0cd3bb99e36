/* Turns a tool's output into pattern text that stands for that output, and for nothing to relit. */
#ifndef HARNESS_GENERATE_LITERAL_H
#define HARNESS_GENERATE_LITERAL_H
#include "base/buf.h"

/* What must not be written out as it is. */
typedef struct {
    StrList local_folders; /* They differ between checkouts, so each becomes a wildcard. */
    StrList prefixes;      /* With a colon after it, one would start a directive of its own. */
} Escapes;

typedef struct {
    Str text;
    bool is_output; /* Otherwise it is pattern already. */
} PatternPart;
typedef VEC(PatternPart) PatternParts;

void pattern_add_output(Arena *arena, PatternParts *parts, Str output);
void pattern_add_markup(Arena *arena, PatternParts *parts, Str markup);
Str pattern_join(Arena *arena, PatternParts parts, const Escapes *escapes);

bool literal_names_folder(Str text, StrList folders);
#endif
