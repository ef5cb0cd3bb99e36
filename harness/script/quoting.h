/* Keeps the paths that relit substitutes whole. A path's awkward bytes are marked as it goes into
 * a line, and quoted at the end to suit the quotes, and the shells, that they turn out to stand in.
 */
#ifndef HARNESS_SCRIPT_QUOTING_H
#define HARNESS_SCRIPT_QUOTING_H
#include "harness/script/path_flow.h"

/* Stands for a `%` that must not start a substitution. It is lit's spelling, which tests see. */
#define PERCENT_MARK "#_MARKER_#"

Str quoting_mark(Arena *arena, Str path);
/* Resolves every mark, PERCENT_MARK too. Give a test's lines in order, with one zeroed `flow`. */
Str quoting_resolve(Arena *arena, Str line, bool for_bash, PathFlow *flow);
#endif
