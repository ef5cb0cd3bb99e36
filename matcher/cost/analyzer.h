/* The state of one analysis, which the files that price instructions share. */
#ifndef MATCHER_COST_ANALYZER_H
#define MATCHER_COST_ANALYZER_H
#include "matcher/cost/analysis.h"
#include "matcher/cost/facts.h"

enum { INSTRUCTION_COST = 5, CALL_PENALTY = 25 };

/* An alloca of the caller. Its loads and stores are free for as long as it could become registers.
 */
typedef struct {
    int64_t saved; /* What they would have cost so far. */
    bool has_escaped;
} StackSlot;

/* What the arguments tell about one of the callee's values. Any field may be zero. */
typedef struct {
    IrValue *constant;
    BasedPointer pointer; /* From one of the caller's values. */
    StackSlot *slot;
    uint32_t users; /* Apart from those that only serve an assumption. */
    bool was_loaded;
    bool only_serves_assumption;
} ValueState;

typedef struct {
    const IrBlock *only_successor; /* Once its branch is decided. */
    size_t live_edges;             /* That lead to it. */
    bool is_dead, is_queued;
} BlockState;

typedef struct {
    CostModel *model;
    Question question;
    const IrBody *body;
    ValueState *values;
    BlockState *blocks;
    Estimate estimate;

    /* A load from an address that was loaded before is free until anything writes memory. */
    IdMap loaded_constants;
    int64_t repeated_loads_saved;
    bool memory_was_written;

    bool has_returned, has_unique_call;
    uint64_t stack_bytes;
} Analyzer;

/* For a constant, a state that tells nothing. */
ValueState analyzer_state(const Analyzer *analyzer, const IrValue *value);
/* The value if it is a constant, or the constant that it became, or NULL. */
IrValue *analyzer_constant(const Analyzer *analyzer, IrValue *value);
/* The instruction's operands, with the constants that they became in their places. */
IrValue **analyzer_operands(Analyzer *analyzer, const IrValue *instruction);

/* Notes the instruction's value, if `constant` is not NULL, and returns whether it is not. */
bool analyzer_becomes(Analyzer *analyzer, const IrValue *instruction, IrValue *constant);
bool analyzer_folds(Analyzer *analyzer, const IrValue *instruction);

/* Each of these takes back the savings that it makes impossible. */
void analyzer_write_memory(Analyzer *analyzer);
void analyzer_escape(Analyzer *analyzer, const IrValue *value);
void analyzer_escape_operands(Analyzer *analyzer, const IrValue *instruction);

/* Keeps the first reason. */
void analyzer_note_unknown(Analyzer *analyzer, const char *kind, Str name);

/* These add any cost beyond INSTRUCTION_COST, and return whether that one is saved. */
bool price_instruction(Analyzer *analyzer, IrValue *instruction);
bool price_call(Analyzer *analyzer, IrValue *call);
#endif
