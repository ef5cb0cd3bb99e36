/* The order in which LLVM's matcher visits functions.
 * A rename counts only for the functions that are visited after it was found. */
#ifndef MATCHER_STALE_MODULE_ORDER_H
#define MATCHER_STALE_MODULE_ORDER_H
#include "matcher/stale/function_table.h"

/* The definitions, callers first, by the module's calls and references. Leaves out local ones that
 * nothing reaches. */
ModuleFunctions order_by_module(Arena *arena, const FunctionTable *table);
#endif
