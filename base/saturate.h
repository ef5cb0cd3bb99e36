/* Sums that stop at the largest number. Each function returns false if it had to. */
#ifndef BASE_SATURATE_H
#define BASE_SATURATE_H
#include <stdbool.h>
#include <stdint.h>

static inline bool saturate_add(uint64_t *sum, uint64_t amount)
{
    if (!__builtin_add_overflow(*sum, amount, sum))
        return true;
    *sum = UINT64_MAX;
    return false;
}

static inline bool saturate_add_product(uint64_t *sum, uint64_t amount, uint64_t weight)
{
    if (!__builtin_mul_overflow(amount, weight, &amount))
        return saturate_add(sum, amount);
    *sum = UINT64_MAX;
    return false;
}
#endif
