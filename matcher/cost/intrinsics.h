/* What LLVM knows of its intrinsics, whatever a module declares. */
#ifndef MATCHER_COST_INTRINSICS_H
#define MATCHER_COST_INTRINSICS_H
#include "matcher/ir/code.h"

enum {
    INTRINSIC_FREE = 1 << 0,       /* Leaves no machine code. */
    INTRINSIC_ONLY_READS = 1 << 1, /* Or only tells the optimiser something. */
    INTRINSIC_FOLDS = 1 << 2,      /* May give a constant for constant arguments. */
};

typedef struct {
    Str name; /* Without "llvm." and, if it is known, without its types. Empty for no intrinsic. */
    bool is_known;
    unsigned properties;
} Intrinsic;

/* `function` may be NULL. */
Intrinsic intrinsic_of(const IrGlobal *function);

/* Whether the value is a call of one of these intrinsics, whose names are separated by spaces. */
bool intrinsic_is(const IrValue *value, const char *names);

/* Whether an instruction must stay even if nothing uses its result. */
bool instruction_has_effects(const IrValue *instruction);
#endif
