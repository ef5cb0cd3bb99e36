/* Finds, in what a program printed, the line that says what went wrong. */
#ifndef HARNESS_CAUSE_ERRORS_H
#define HARNESS_CAUSE_ERRORS_H
#include "base/str.h"

/* How much of the start of an output is searched. */
enum { CAUSE_SEARCHED_BYTES = 4 << 20 };

/* The first error, as a slice of `output` without its line end; `ptr` is NULL if no line reads like
 * one. A verifier's finding counts for more than the "error:" that sums it up. */
Str errors_find_first(Str output);
/* What follows "error:" and the place before it; the whole line if it has no such label. */
Str errors_message(Str line);
#endif
