/* Chooses and compares the constants of a trial. */
#ifndef MATCHER_COST_TRIAL_VALUES_H
#define MATCHER_COST_TRIAL_VALUES_H
#include "matcher/ir/constants.h"

typedef struct {
    IrCode *code;
    uint64_t state;       /* Of the random numbers. */
    unsigned round;       /* Some rounds have only small numbers, with which nothing overflows. */
    bool avoids_rounding; /* Of floats, which fast-math rules ignore. */
} Chooser;

uint64_t chooser_below(Chooser *chooser, uint64_t limit);

/* A value that `unknown` may have. A pointer is an offset from null. */
IrValue *chooser_pick(Chooser *chooser, const IrValue *unknown);

/* The constant itself, or one that is a little more or less. */
IrValue *chooser_near(Chooser *chooser, IrValue *constant);

/* Whether the attributes and metadata of `unknown` allow it to be that constant. An alloca is
 * taken to be aligned. */
bool constant_is_allowed(IrCode *code, const IrValue *unknown, IrValue *constant);

/* Whether flags such as `nsw` make the result poison. */
bool constant_breaks_flags(IrCode *code, const IrValue *instruction, IrValue *const *operands,
                           IrValue *result);

/* Whether they differ in a lane or member that is computed in both. Under fast math, neither
 * rounding nor the sign of a zero is a difference. */
bool constants_differ(IrCode *code, IrValue *first, IrValue *second, bool is_fast_math);
#endif
