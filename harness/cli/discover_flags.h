/* The flags of every command that looks for tests. */
#ifndef HARNESS_CLI_DISCOVER_FLAGS_H
#define HARNESS_CLI_DISCOVER_FLAGS_H
#include "base/options.h"
#include "harness/suite/discover.h"

/* Over DiscoverOptions. */
extern const Option discover_flags[];

/* Sets the paths, and makes the folders of --path absolute. With no operand, the working folder is
 * meant if it has a relit.yaml. */
bool discover_flags_finish(Arena *arena, StrList operands, DiscoverOptions *options, Diag *diag);
#endif
