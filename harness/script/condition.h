/* Feature expressions, as in REQUIRES lines and %if. */
#ifndef HARNESS_SCRIPT_CONDITION_H
#define HARNESS_SCRIPT_CONDITION_H
#include "base/map.h"

enum { CONDITION_MAX_DEPTH = 200 };

typedef struct {
    bool holds;
    Str problem;     /* Not empty if the expression is malformed. */
    StrList names;   /* Each feature name or pattern in it, pointing into the expression. */
    StrList postfix; /* Those and the operators "!", "&" and "|", each after its operands. */
} ConditionValue;

/* `features` is a set; NULL stands for an empty one. */
ConditionValue condition_evaluate(Arena *arena, Str expression, const StrMap *features);
#endif
