/* Writes a failed pipeline as one line that can be pasted into the user's own shell. */
#ifndef HARNESS_EXPLAIN_REPRODUCE_H
#define HARNESS_EXPLAIN_REPRODUCE_H
#include "harness/exec/attempt.h"
#include "harness/text/styled_text.h"

/* The pipeline of `last` as far as that command, or for a bash suite the whole script. It runs in
 * the test's folder with the suite's environment, and uses the files that the test left. */
Str reproduce_command(const StyledText *page, const Attempt *attempt, const CommandRecord *last);
#endif
