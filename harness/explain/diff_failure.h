/* The part of an explanation that says why the built-in diff failed. */
#ifndef HARNESS_EXPLAIN_DIFF_FAILURE_H
#define HARNESS_EXPLAIN_DIFF_FAILURE_H
#include "harness/explain/draft.h"
#include "harness/model/record.h"

/* Returns false, having done nothing, if the record's notes show no difference. */
bool diff_failure_add(ExplanationDraft *draft, const CommandRecord *record);
#endif
