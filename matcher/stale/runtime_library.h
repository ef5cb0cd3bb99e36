/* The functions of the C and C++ runtimes to which the optimiser may add calls. */
#ifndef MATCHER_STALE_RUNTIME_LIBRARY_H
#define MATCHER_STALE_RUNTIME_LIBRARY_H
#include "matcher/ir/module.h"
#include "matcher/stale/graph.h"

/* The indices of those that the module defines itself, rising. */
Nodes library_definitions(Arena *arena, const IrModule *module);

bool library_has_name(Str name);
#endif
