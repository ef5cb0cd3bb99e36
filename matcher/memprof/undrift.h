/* Moves a profile's frames to where their calls are now. For each function, the calls that the
 * profile's contexts went through are aligned with those in the code, by their callees. */
#ifndef MATCHER_MEMPROF_UNDRIFT_H
#define MATCHER_MEMPROF_UNDRIFT_H
#include "matcher/memprof/indexed.h"
#include "matcher/memprof/module_calls.h"

/* The calls of each function, in source order. Threads may share it. */
typedef struct {
    IdMap by_function;
} MemprofAnchors;

MemprofAnchors memprof_profile_anchors(Arena *arena, const MemprofProfile *profile);
/* The same with one record in memory at a time. Returns false if the file is damaged. */
bool memprof_index_anchors(Arena *arena, MemprofIndex *index, MemprofAnchors *anchors);

/* For each function, the new place of each call that has moved. */
typedef struct {
    IdMap by_function;
} MemprofDrift;

MemprofDrift memprof_measure_drift(Arena *arena, const MemprofAnchors *profiled,
                                   MemprofCalls *calls);

/* The frames that move, as the profile has them. They form no stack. */
MemprofStack memprof_moved_frames(Arena *arena, const MemprofDrift *drift);

/* The contexts and call sites keep their indices. Gives `record` itself if nothing in it moves. */
const MemprofRecord *memprof_undrift(Arena *arena, const MemprofDrift *drift,
                                     const MemprofRecord *record);
#endif
