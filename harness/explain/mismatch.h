/* The part of an explanation that says why FileCheck or diff failed. */
#ifndef HARNESS_EXPLAIN_MISMATCH_H
#define HARNESS_EXPLAIN_MISMATCH_H
#include "harness/builtins/filecheck.h"
#include "harness/model/result.h"
#include "harness/shell/shell.h"
#include "harness/text/styled_text.h"

/* Each adds to the text and fills in what it can of `summary`, with slices that may point into the
 * record's notes. They return false, having done nothing, if the notes show no mismatch. */
bool mismatch_add_check(StyledText *page, const CommandRecord *record, Explanation *summary);
bool mismatch_add_diff(StyledText *page, const CommandRecord *record, Explanation *summary);
#endif
