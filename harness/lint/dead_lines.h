/* Finds the lines of a check file that look like directives, and that FileCheck passes over. */
#ifndef HARNESS_LINT_DEAD_LINES_H
#define HARNESS_LINT_DEAD_LINES_H
#include "harness/lint/check_use.h"
#include "harness/lint/spelling.h"

/* The first line of a prefix that none of the file's calls asks for. */
typedef struct {
    Str name; /* In the source. */
    size_t lines;
    bool is_certain; /* Otherwise it may be a word of prose or data. */
} IdlePrefix;

typedef struct {
    Opening written;
    Str meant; /* Without a colon. */
} Misspelling;

typedef struct {
    VEC(IdlePrefix) idle_prefixes;
    VEC(Misspelling) misspellings;
} DeadLines;

/* Reports missing colons. The rest is left to the caller, who knows what else uses the file. */
DeadLines dead_lines_find(Linter *linter, const CheckedFile *file);

/* Makes the fault say how the opening should be spelt, and gives it a repair if that is sure. */
void dead_line_advise(Arena *arena, const Opening *opening, Str meant, Fault *fault);
#endif
