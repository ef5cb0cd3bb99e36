/* The processor that a function's attributes ask for, and whether a callee's fits its caller's. */
#ifndef MATCHER_COST_PROCESSOR_H
#define MATCHER_COST_PROCESSOR_H
#include "matcher/cost/target.h"

/* Whether "target-features" lists the feature, which starts with a plus. */
bool processor_has(const IrFunction *function, Str feature);
bool processor_uses_soft_float(const IrFunction *function);

/* What a processor's name or a feature implies is not known here, which leaves some pairs open. */
typedef enum { FIT_NO, FIT_PROBABLY_NOT, FIT_PROBABLY, FIT_YES } Fit;

/* Whether the caller may run all that the callee does, and would pass arguments as it does. */
Fit processor_fit(Target target, const IrGlobal *caller, const IrBody *callee);
#endif
