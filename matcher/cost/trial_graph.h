/* The values that lead to the instruction on trial, which the files of a trial share. */
#ifndef MATCHER_COST_TRIAL_GRAPH_H
#define MATCHER_COST_TRIAL_GRAPH_H
#include "matcher/cost/trial_values.h"

enum {
    TRIAL_MOST_DEPTH = 6, /* LLVM looks no deeper. */
    TRIAL_MOST_OPERANDS = 8,
    TRIAL_MOST_NODES = 64, /* Further ones are unknown. */
    /* At that limit, each open node may still add its operands and tests. */
    TRIAL_ROOM = TRIAL_MOST_NODES + (TRIAL_MOST_DEPTH + 2) * 2 * TRIAL_MOST_OPERANDS,
};

typedef enum {
    TRIAL_CONSTANT,
    TRIAL_UNKNOWN,   /* Takes any value. */
    TRIAL_OPERATION, /* Computed from its operands. */
    TRIAL_CHOICE,    /* A phi: one of its operands. */
    TRIAL_COUNTER,   /* A phi that starts at its first operand, and takes the second as its step. */
} TrialNodeKind;

typedef struct TrialNode TrialNode;
struct TrialNode {
    TrialNodeKind kind;
    IrValue *source;
    const IrValue *step; /* The instruction that gives a counter its next value. */
    TrialNode *operands[TRIAL_MOST_OPERANDS];
    size_t count;
    /* Of a choice: a test of the operand, or NULL, and how it has come out on that edge. */
    TrialNode *tests[TRIAL_MOST_OPERANDS];
    bool holds[TRIAL_MOST_OPERANDS];
    bool is_open;   /* Its operands are being added. */
    bool may_equal; /* No round has told it from the result yet. */
    IrValue *value; /* In this round; NULL until it is needed. */
};

typedef struct {
    IrCode *code;
    Chooser chooser;
    TrialNode *nodes; /* The instruction's own is the first. Has TRIAL_ROOM. */
    size_t count;
    size_t own_count; /* The others only lead to the guard. */
    bool guard_is_related;
    uint64_t work; /* How many numbers were computed or chosen. */
    /* What LLVM's rules for the instruction do not look into, and so counts as unknown. */
    bool hides_bits;    /* Casts, and what is shifted. */
    bool hides_choices; /* Selects and phis. */
} Trial;

/* Whether the value is an instruction whose result a trial computes from its operands. */
bool trial_computes(const IrValue *value);

/* Adds the value, and those that lead to it, unless the trial has it. */
TrialNode *trial_add(Trial *trial, IrValue *source, unsigned depth);

/* The node's value in this round. Allocates constants in the trial's code. */
IrValue *trial_evaluate(Trial *trial, TrialNode *node);
#endif
