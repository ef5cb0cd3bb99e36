/* What LLVM's profile loader says of each function once matching is over: its debug lines, the
 * warning for missing debug information, and the inline remarks. */
#ifndef MATCHER_LOADER_FUNCTIONS_H
#define MATCHER_LOADER_FUNCTIONS_H
#include "matcher/loader/pass.h"
#include "matcher/stale/match.h"

/* Returns false if a function that had to be read in full is malformed. */
bool loader_process_functions(Arena *arena, SampleMatch *match, const SamplePassOptions *options,
                              bool debug, Buf *out, Diag *diag);
#endif
