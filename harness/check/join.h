/* A pattern as the one regular expression that FileCheck makes of it. Reading that text again, and
 * not the pieces' own trees, gives every effect that one piece has on another. */
#ifndef HARNESS_CHECK_JOIN_H
#define HARNESS_CHECK_JOIN_H
#include "base/map.h"
#include "harness/check/parts.h"

typedef struct {
    Str text;
    IdMap far_references; /* As `regex_parse` takes them. */
    size_t *groups;       /* For each piece that defines a variable, its group. */
} Joined;

/* `values` has, at the index of each piece that is a use, the text that it stands for. With NULL,
 * the uses are left out. */
Joined join_pattern(Arena *arena, const CheckFile *file, const CheckDirective *directive,
                    const Str *values);
#endif
