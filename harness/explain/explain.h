/* Says in about a dozen lines why a test failed. Starts nothing and keeps no state, so any thread
 * may call it. */
#ifndef HARNESS_EXPLAIN_EXPLAIN_H
#define HARNESS_EXPLAIN_EXPLAIN_H
#include "harness/exec/attempt.h"

/* For an attempt whose code is FAIL, TIMEOUT or UNRESOLVED, before its notes are released. The
 * result lives in `kept`. `debug_command` is `relit debug` with the run's flags, for a shell; if it
 * is empty, no command to reproduce the failure is given. */
const Explanation *explain_attempt(Arena *kept, Arena *scratch, const Attempt *attempt,
                                   Str debug_command);

/* The RUN line at which a test went wrong; NULL if there is none. */
const ShellLine *explain_failed_line(const Attempt *attempt);
#endif
