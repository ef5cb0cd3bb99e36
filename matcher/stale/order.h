/* The two orders in which LLVM visits functions, both with callers first. The first decides which
 * renames are known in time; the second is that of the loader's messages. */
#ifndef MATCHER_STALE_ORDER_H
#define MATCHER_STALE_ORDER_H
#include "matcher/stale/roster.h"

/* The definitions, by the module's calls and references. Leaves out local ones that nothing
 * reaches. */
Members order_by_module(Arena *arena, const Roster *roster);

/* The eligible functions, by the profile's calls. With `sort_cycles`, the heaviest calls decide
 * the order within a cycle. */
Members order_by_profile(Arena *arena, const Roster *roster, bool sort_cycles);
#endif
