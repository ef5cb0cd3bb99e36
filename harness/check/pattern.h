/* Cuts a directive's pattern into pieces. */
#ifndef HARNESS_CHECK_PATTERN_H
#define HARNESS_CHECK_PATTERN_H
#include "harness/check/parser.h"

/* The directive has its prefix, kind, line, `written` and `text`; this fills in the rest. After an
 * error it has the pieces before the fault. */
bool pattern_parse(CheckParser *p, CheckDirective *directive);
#endif
