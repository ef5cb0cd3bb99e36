/* Says in about a dozen lines why a test failed. Reads no files and keeps no state, so any thread
 * may call it. */
#ifndef HARNESS_EXPLAIN_EXPLAIN_H
#define HARNESS_EXPLAIN_EXPLAIN_H
#include "harness/exec/attempt.h"

/* For an attempt whose code is FAIL, TIMEOUT or UNRESOLVED, before its notes are released. The
 * result lives in `kept`, and its size does not grow with the test's output. */
const Explanation *explain_attempt(Arena *kept, Arena *scratch, const Attempt *attempt);
#endif
