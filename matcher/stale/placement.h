/* Places every anchor of the code in the profile, given the calls that the alignment paired. */
#ifndef MATCHER_STALE_PLACEMENT_H
#define MATCHER_STALE_PLACEMENT_H
#include "base/align.h"
#include "matcher/stale/anchors.h"
#include "matcher/stale/trace.h"

/* A site of the profile for each of the `code` anchors, which have distinct sites. A pair counts
 * only the calls among them, and indexes `profile`. An unpaired anchor shifts as the pair before
 * it does; if that leaves it in place and it is nearer to the next pair, it shifts with that. */
SampleSite *placement_find(Arena *arena, Anchors code, Anchors profile, AlignPairs pairs,
                           Trace *trace);
#endif
