/* The start of the command that a failure's explanation ends with. */
#ifndef HARNESS_CLI_DEBUG_HINT_H
#define HARNESS_CLI_DEBUG_HINT_H
#include "harness/suite/discover.h"

/* `relit debug` with the flags that make it find and run a test as these options do, for a shell
 * in the same folder. Where a flag holds the value of a variable, the variable is named instead. */
Str debug_hint(Arena *arena, const DiscoverOptions *options);
#endif
