/* The rules for check and comment prefixes. */
#ifndef HARNESS_CHECK_PREFIXES_H
#define HARNESS_CHECK_PREFIXES_H
#include "harness/check/parser.h"

/* Fills in the file's `prefixes`, and tells whether all are well formed and differ. */
bool prefixes_validate(CheckParser *p);
/* Whether enough of them were found in the file. */
bool prefixes_require_use(CheckParser *p);
#endif
