/* Reads what stands between "[[#" and "]]": a format, a definition and an expression. */
#ifndef HARNESS_CHECK_NUMERIC_H
#define HARNESS_CHECK_NUMERIC_H
#include "harness/check/parser.h"

/* `*defined` is NULL if no variable is. `is_legacy` is for [[@LINE+n]], without "#". */
bool numeric_parse(CheckParser *p, Str text, bool is_legacy, const CheckNumeric **numeric,
                   CheckVariable **defined);
#endif
