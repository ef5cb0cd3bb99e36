/* Signed integers of any width. A zeroed Number is 0. Numbers never change, so they share limbs. */
#ifndef HARNESS_CHECK_NUMBER_H
#define HARNESS_CHECK_NUMBER_H
#include "base/buf.h"

/* Converting and dividing take time in proportion to the square of the width. */
enum { NUMBER_MAX_BITS = 1 << 16 };

typedef struct {
    const uint32_t *limbs; /* The least significant first; the last is not 0. */
    uint32_t count;
    bool is_negative; /* Never for 0. */
} Number;

Number number_from_u32(Arena *arena, uint32_t value);
/* All of the digits must belong to the radix, which is at most 16. False if they are too many. */
bool number_from_digits(Arena *arena, Str digits, unsigned radix, Number *number);
/* The magnitude, in radix 10 or 16. */
Str number_digits(Arena *arena, Number number, unsigned radix, bool upper_case);

bool number_is_too_wide(Number number);
int number_compare(Number a, Number b);

Number number_negate(Number number);
Number number_add(Arena *arena, Number a, Number b);
Number number_multiply(Arena *arena, Number a, Number b);
/* Rounds towards zero. The divisor must not be 0. */
Number number_divide(Arena *arena, Number dividend, Number divisor);
#endif
