/* The part of an explanation that says how a command ended, and what it said. */
#ifndef HARNESS_EXPLAIN_COMMAND_FAILURE_H
#define HARNESS_EXPLAIN_COMMAND_FAILURE_H
#include "harness/exec/attempt.h"
#include "harness/explain/draft.h"

/* For a command whose status failed the test. */
void command_failure_add(ExplanationDraft *draft, const Attempt *attempt,
                         const CommandRecord *record);
/* For one that the test's timeout cut off. */
void command_failure_add_timeout(ExplanationDraft *draft, const Attempt *attempt,
                                 const CommandRecord *record);
/* What the commands that fed this one said, which may be why its input was wrong. */
void command_failure_add_upstream(ExplanationDraft *draft, const Attempt *attempt,
                                  const CommandRecord *record);
#endif
