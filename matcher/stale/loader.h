/* What LLVM's profile loader says of each function once matching is over: its debug lines, the
 * warning for missing debug information, and the inline remarks. */
#ifndef MATCHER_STALE_LOADER_H
#define MATCHER_STALE_LOADER_H
#include "matcher/stale/match.h"
#include "matcher/stale/pass.h"

void loader_print(Arena *arena, SampleMatch *match, const SamplePassOptions *options, bool debug,
                  Buf *out);
#endif
