/* Where RUN lines that share a prefix come to disagree, a script may drop a function's checks, and
 * the test then passes. This finds such a function. */
#ifndef HARNESS_UPDATE_LOST_CHECKS_H
#define HARNESS_UPDATE_LOST_CHECKS_H
#include "harness/exec/attempt.h"

typedef struct {
    Str function;
    size_t run_line;
} LostChecks;

/* `passed` has kept its notes, and its test was `old_text` before. Returns whether some call of
 * FileCheck reads a function for which it had a LABEL and has none now. */
bool lost_checks_find(Arena *arena, const Attempt *passed, Str old_text, LostChecks *lost);
#endif
