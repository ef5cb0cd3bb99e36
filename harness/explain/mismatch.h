/* The part of an explanation that says why FileCheck or diff failed. */
#ifndef HARNESS_EXPLAIN_MISMATCH_H
#define HARNESS_EXPLAIN_MISMATCH_H
#include "harness/builtins/filecheck.h"
#include "harness/explain/page.h"
#include "harness/run/result.h"
#include "harness/shell/shell.h"

/* Each adds to the page and fills in what it can of `summary`, with slices that may point into the
 * record's notes. They return false, having done nothing, if the notes show no mismatch. */
bool mismatch_add_check(Page *page, const CommandRecord *record, Explanation *summary);
bool mismatch_add_diff(Page *page, const CommandRecord *record, Explanation *summary);
#endif
