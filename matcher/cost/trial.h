/* Tells whether LLVM might simplify an instruction that the model's own rules leave alone. It runs
 * the instruction, and the few that lead to it, on trial values. If the results differ from each
 * other and from each of those values, then no correct rule can apply. The trials are the same in
 * every run. */
#ifndef MATCHER_COST_TRIAL_H
#define MATCHER_COST_TRIAL_H
#include "matcher/cost/model.h"
#include "matcher/cost/simplify.h"

typedef enum { TRIAL_STAYS, TRIAL_MAY_BE_OTHER_VALUE, TRIAL_MAY_BE_CONSTANT } TrialResult;

TrialResult trial_run(CostModel *model, const IrValue *instruction, Guard guard);
#endif
