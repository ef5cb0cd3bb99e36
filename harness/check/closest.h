/* Guesses what a pattern that was not found had been meant to match. */
#ifndef HARNESS_CHECK_CLOSEST_H
#define HARNESS_CHECK_CLOSEST_H
#include "harness/check/run.h"

/* FileCheck's "possible intended match": the place near the start of the searched range whose
 * text is fewest edits away from the pattern. NULL if nothing is close. */
const char *check_intended_match(Arena *arena, const CheckFile *file, const CheckEvent *event);

/* The whole input line, without its LF, that comes closest to the pattern with its variables
 * filled in, among the first lines of the searched range. `ptr` is NULL if none is close. */
Str check_closest_line(const CheckResult *result, const CheckEvent *event);
#endif
