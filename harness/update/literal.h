/* Turns a tool's output into pattern text that stands for that output, and for nothing to relit. */
#ifndef HARNESS_UPDATE_LITERAL_H
#define HARNESS_UPDATE_LITERAL_H
#include "base/str.h"

typedef struct {
    Str before, after;     /* The pattern on either side, with which the text must not combine. */
    StrList local_folders; /* Each becomes a wildcard. */
} LiteralSite;

Str literal_pattern(Arena *arena, Str text, const LiteralSite *site);
#endif
