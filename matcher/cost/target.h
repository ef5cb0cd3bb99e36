/* The part of a cost that depends on the processor. Known are x86-64 outside Windows, and a module
 * that names no target, for which LLVM has simple rules of its own. */
#ifndef MATCHER_COST_TARGET_H
#define MATCHER_COST_TARGET_H
#include "matcher/ir/code.h"

typedef enum { TARGET_UNKNOWN, TARGET_NONE, TARGET_X86_64 } TargetKind;

typedef struct {
    TargetKind kind;
    bool is_position_independent;
    Str layout; /* For a module that names none. */
} Target;

typedef enum { PRICE_FREE, PRICE_PAID, PRICE_UNKNOWN } Price;

Target target_of(const IrModule *module);

/* Of a cast, or of an instruction that picks the lanes of vectors, in `function`. */
Price target_price(Target target, const IrCode *code, const IrFunction *function,
                   const IrValue *instruction);

/* Whether an access can add `offset` to `base` by itself. */
bool target_folds_address(Target target, const IrValue *base, IrOffset offset);

/* Paid if floating-point arithmetic that gives this type takes a call of the runtime library. */
Price target_price_float_library(Target target, const IrFunction *function, const IrType *type);

typedef struct {
    uint64_t table_entries; /* 0 unless a jump table serves. */
    size_t tests;           /* Otherwise, how many tests the cases need. */
} SwitchPlan;

/* `traits` are those of the function that the switch is in. */
SwitchPlan target_plan_switch(Target target, const IrValue *choice, unsigned traits);
#endif
