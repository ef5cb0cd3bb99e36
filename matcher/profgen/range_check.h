/* Warns of sampled ranges that the binary cannot have run, the sign of a wrong or rebuilt one. */
#ifndef MATCHER_PROFGEN_RANGE_CHECK_H
#define MATCHER_PROFGEN_RANGE_CHECK_H
#include "matcher/profgen/binary.h"
#include "matcher/profgen/counts.h"

void range_check(Arena *arena, const Binary *binary, const PairCounts *ranges, Warnings warnings);
#endif
