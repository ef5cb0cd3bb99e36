/* Quick, rough comparisons of patterns with lines, for choosing which pairs deserve a real fit.
 * They look only at a pattern's plain text, so they do not depend on variables' values. */
#ifndef HARNESS_UPDATE_SKETCH_H
#define HARNESS_UPDATE_SKETCH_H
#include "harness/check/run.h"

/* The set of a text's runs of two and three bytes, hashed. */
typedef struct {
    uint64_t bits[16];
    unsigned count;
} Sketch;

Sketch sketch_of_line(Str line);
Sketch sketch_of_pattern(const CheckDirective *directive);

/* From 0 to 100: mostly how much of the pattern the line has. */
unsigned sketch_likeness(const Sketch *pattern, const Sketch *line);

/* Whether the directive would match the line, given the right values for the variables it uses. */
bool sketch_may_match(const CheckResult *result, const CheckDirective *directive, Str line);
#endif
