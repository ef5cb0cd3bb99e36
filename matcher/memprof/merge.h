/* Unites MemProf profiles without losing any of their data. */
#ifndef MATCHER_MEMPROF_MERGE_H
#define MATCHER_MEMPROF_MERGE_H
#include "matcher/memprof/profile.h"

/* A function's contexts are appended in the order of the inputs, and nothing is summed. So are its
 * call sites, except that one which an earlier input has only adds its callees to that. The counts
 * of a piece of static data are summed. The result borrows from the inputs, and has the newest of
 * their versions and all of their fields. */
MemprofProfile memprof_unite(Arena *arena, const MemprofProfile *inputs, size_t count);
#endif
