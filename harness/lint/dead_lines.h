/* Finds the lines of a check file that look like directives, and that FileCheck passes over. */
#ifndef HARNESS_LINT_DEAD_LINES_H
#define HARNESS_LINT_DEAD_LINES_H
#include "harness/lint/check_use.h"

/* The first line of a prefix that none of the file's calls asks for. */
typedef struct {
    Str name; /* In the source. */
    size_t lines;
    bool is_certain; /* Otherwise it may be a word of prose or data. */
} IdlePrefix;
typedef VEC(IdlePrefix) IdlePrefixes;

/* Reports missing colons and misspellings, and leaves the idle prefixes to the caller, who knows
 * what else may use them. */
IdlePrefixes dead_lines_find(Linter *linter, const CheckedFile *file);
#endif
