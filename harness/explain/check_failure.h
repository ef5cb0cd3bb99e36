/* The part of an explanation that says why the built-in FileCheck failed. */
#ifndef HARNESS_EXPLAIN_CHECK_FAILURE_H
#define HARNESS_EXPLAIN_CHECK_FAILURE_H
#include "harness/explain/draft.h"
#include "harness/model/record.h"

/* Returns false, having done nothing, if the record's notes show no fault of a directive. */
bool check_failure_add(ExplanationDraft *draft, const CommandRecord *record);
#endif
