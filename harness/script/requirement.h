/* --filter-requires: compares what a test requires with an expression, whatever features there are.
 * Both are multiplied out into alternatives, each a set of wanted and a set of barred features. */
#ifndef HARNESS_SCRIPT_REQUIREMENT_H
#define HARNESS_SCRIPT_REQUIREMENT_H
#include "base/diag.h"

typedef struct {
    uint64_t wanted, barred; /* A bit for each of `names`. */
} Alternative;
typedef VEC(Alternative) Alternatives;

typedef struct {
    StrList names;
    Alternatives alternatives;
    bool wants_none; /* The expression is "Base". */
} RequirementFilter;

/* Commas join expressions, as on a REQUIRES line. */
bool requirement_filter_parse(Arena *arena, Str expression, RequirementFilter *filter, Diag *diag);

/* Whether an alternative of these expressions together wants just what one of the filter's wants,
 * and bars nothing that it does not. Expressions that are malformed or too large match, so that
 * their test is not passed over. */
bool requirement_filter_matches(Arena *arena, const RequirementFilter *filter, StrList expressions);
#endif
