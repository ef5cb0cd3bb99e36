/* relit generate: writes a test's checks from what its tools print. */
#ifndef HARNESS_GENERATE_GENERATE_H
#define HARNESS_GENERATE_GENERATE_H
#include "harness/exec/rerun.h"

typedef enum {
    GENERATE_WRITTEN,
    GENERATE_UNCHANGED,
    GENERATE_SKIPPED, /* The test is unsupported here, or expected to fail. */
    GENERATE_INCOMPLETE,
    GENERATE_REFUSED,
    GENERATE_OUTCOME_COUNT,
} GenerateOutcome;

/* Runs the test until its checks stay the same, and leaves them as a draft in the trial. Adds to
 * `remarks` what is left unchecked, or why it is refused. */
GenerateOutcome generate_draft(Rerun *rerun, const Test *test, Buf *remarks);

/* Also writes the file, and keeps it only if the test passes. */
GenerateOutcome generate_test(Rerun *rerun, const Test *test, Buf *remarks);
#endif
