/* Walks the blocks of a callee that one call's arguments leave alive, and adds up what the
 * instructions would cost in the caller. */
#ifndef MATCHER_COST_ANALYSIS_H
#define MATCHER_COST_ANALYSIS_H
#include "matcher/cost/model.h"

typedef struct {
    IrBody *caller;
    IrValue *call;
    IrGlobal *callee;
    bool allow_recursive;
    bool is_nested; /* Asked about an indirect call within a callee, whose target became known. */
} Question;

typedef struct {
    bool is_forbidden;
    int64_t cost;
    Str unknown; /* What makes the cost uncertain; empty if nothing does. */
    bool has_branches;
    size_t instructions, vector_instructions;
} Estimate;

/* Allocates in the model's scratch arena. The callee may be a declaration. */
Estimate analysis_run(CostModel *model, Question question);

/* Whether the instruction depends on staying in `function`. */
bool instruction_forbids_inlining(const IrGlobal *function, const IrValue *instruction);

/* Whether `unreachable` ends the block in which the caller goes on. */
bool call_never_returns(const IrValue *call);
#endif
