/* Runs an automaton by following all of its paths at once. */
#ifndef HARNESS_REGEX_SIMULATION_H
#define HARNESS_REGEX_SIMULATION_H
#include "base/cancel.h"
#include "harness/regex/automaton.h"
#include "harness/regex/verdict.h"

typedef struct Simulation Simulation;

typedef struct {
    size_t start, end;
} Extent;

/* Borrows the elements. */
Simulation *simulation_new(Arena *arena, const Elements *elements);
size_t simulation_state_count(const Simulation *simulation);

/* The leftmost and then longest match that starts at `extent->start` or later, and with `one_line`
 * before the next line does. If there is none, `extent->start` is moved to the first start that was
 * not tried. */
RegexVerdict simulation_search(Simulation *simulation, Str subject, bool one_line,
                               const Cancel *cancel, Extent *extent);

/* Divides a match among the elements, giving the offset of each boundary. False if that takes too
 * much memory, or was cancelled. */
bool simulation_divide(Simulation *simulation, Str subject, Extent match, const Cancel *cancel,
                       size_t *boundaries);
#endif
