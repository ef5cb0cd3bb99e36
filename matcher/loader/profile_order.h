/* The order in which LLVM's loader visits functions, and so the order of its messages. */
#ifndef MATCHER_LOADER_PROFILE_ORDER_H
#define MATCHER_LOADER_PROFILE_ORDER_H
#include "matcher/stale/function_table.h"

/* The eligible functions, callers first, by the profile's calls. With `sort_cycles`, the heaviest
 * calls decide the order within a cycle. */
ModuleFunctions order_by_profile(Arena *arena, const FunctionTable *table, bool sort_cycles);
#endif
