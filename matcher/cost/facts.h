/* What can be told of a value from the few instructions that lead to it. */
#ifndef MATCHER_COST_FACTS_H
#define MATCHER_COST_FACTS_H
#include "matcher/ir/constants.h"

/* The bounds of an integer of at most IR_MAX_INTEGER_BITS, read both ways. */
typedef struct {
    IrUnsigned least, most;
    IrSigned least_signed, most_signed;
} Range;

Range range_of(const IrValue *integer);

/* Of a value for which `value PREDICATE bound` holds. */
Range range_where(unsigned predicate, const IrValue *bound);

/* The outcomes that are possible when a value in the range is compared with the integer. */
unsigned range_compare(Range range, const IrValue *integer, bool is_signed);

bool is_known_not_zero(const IrValue *value);
bool is_known_not_negative(const IrValue *integer);

/* The bits of an integer that may be set. */
IrUnsigned possible_bits(const IrValue *integer);

typedef struct {
    IrValue *base; /* NULL for none. */
    int64_t offset;
} BasedPointer;

/* Follows getelementptrs that add constants, and with `inbounds_only`, only such as are inbounds.
 * The base of an address is the global itself. */
BasedPointer pointer_base(IrCode *code, IrValue *pointer, bool inbounds_only);

/* What the variable, alloca or `byval` argument holds; NULL for any other pointer. */
const IrType *object_type(const IrValue *base);

/* The operand of `value` beside `operand`, if it is an `op` of the two in either order. */
IrValue *other_operand(const IrValue *value, IrOp op, const IrValue *operand);

/* The same comparison with its operands exchanged, and its opposite among integers. */
unsigned predicate_swapped(unsigned predicate);
static inline unsigned predicate_negated(unsigned predicate)
{
    return predicate ^ IR_IF_ORDERED;
}

static inline bool predicate_is_equality(unsigned predicate)
{
    unsigned outcomes = predicate & IR_IF_ORDERED;
    return outcomes == IR_IF_EQUAL || outcomes == IR_IF_UNEQUAL;
}
#endif
