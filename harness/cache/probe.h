/* Finds out whether this system lets relit trace its tests. */
#ifndef HARNESS_CACHE_PROBE_H
#define HARNESS_CACHE_PROBE_H
#include "base/str.h"

/* Why it does not; empty if it does. */
Str probe_tracing(Arena *arena);
#endif
