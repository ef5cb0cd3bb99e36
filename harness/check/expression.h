/* Reads a numeric expression, such as "add(N, 2) - @LINE". */
#ifndef HARNESS_CHECK_EXPRESSION_H
#define HARNESS_CHECK_EXPRESSION_H
#include "harness/check/parser.h"

enum { EXPRESSION_MAX_NESTING = 200 };

typedef struct {
    bool is_legacy;      /* [[@LINE+n]], without "#". */
    bool has_constraint; /* Follows "==". */
} ExpressionStyle;

/* Fills in the steps and, if `numeric` has no format yet, the one that its variables have. */
bool expression_parse(CheckParser *p, Str text, ExpressionStyle style, CheckNumeric *numeric);
#endif
