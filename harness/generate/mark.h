/* The line at the head of a test which says that a program wrote its checks. */
#ifndef HARNESS_GENERATE_MARK_H
#define HARNESS_GENERATE_MARK_H
#include "base/str.h"

enum { MARK_HEAD_LINES = 40 };

typedef struct {
    Str line;         /* With its line end. `ptr` is NULL if the test has no mark. */
    StrList prefixes; /* For relit's own mark: those whose checks it wrote. */
    Str script;       /* For another's: "utils/update_test_checks.py". */
} Mark;

/* The lines in which a mark counts. */
Str mark_head(Str text);
Mark mark_find(Arena *arena, Str text);
/* relit's own, without a comment's opening. */
Str mark_text(Arena *arena, StrList prefixes);
#endif
