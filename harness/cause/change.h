/* The cause of an output that differs from what was expected. */
#ifndef HARNESS_CAUSE_CHANGE_H
#define HARNESS_CAUSE_CHANGE_H
#include "harness/cause/cause.h"
#include "harness/text/word_diff.h"

/* For two lines that are alike. The changes' new sides are slices of `actual`. */
Cause cause_of_changes(Arena *arena, WordChanges changes, Str actual);
/* For two lines of plain text, alike or not. A line that is absent has a NULL `ptr`. */
Cause cause_of_lines(Arena *arena, Str expected, Str actual);
/* For a line that another took the place of. */
Cause cause_of_replacement(Arena *arena, Str expected, Str actual);
/* The line's shape, and then what befell it: "is missing". */
Cause cause_of_line(Arena *arena, Str line, const char *predicate);
#endif
