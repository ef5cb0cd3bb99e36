#include "harness/check/number.h"

enum { LIMB_BITS = 32, MAX_LIMBS = NUMBER_MAX_BITS / LIMB_BITS };

static Number trimmed(const uint32_t *limbs, size_t count, bool is_negative)
{
    while (count > 0 && limbs[count - 1] == 0)
        count--;
    return (Number){limbs, (uint32_t)count, is_negative && count > 0};
}

static uint32_t limb_at(Number number, size_t index)
{
    return index < number.count ? number.limbs[index] : 0;
}

Number number_from_u32(Arena *arena, uint32_t value)
{
    uint32_t *limb = NEW(arena, uint32_t);
    *limb = value;
    return trimmed(limb, 1, false);
}

bool number_from_digits(Arena *arena, Str digits, unsigned radix, Number *number)
{
    uint32_t *limbs = NEW_ARRAY(arena, uint32_t, MIN_OF(digits.len / 8, MAX_LIMBS) + 1);
    size_t count = 0;
    for (size_t at = 0; at < digits.len && count <= MAX_LIMBS;) {
        uint64_t carry = 0, scale = 1;
        for (; at < digits.len && scale * radix <= UINT32_MAX; scale *= radix)
            carry = carry * radix + char_digit_value(digits.ptr[at++]);
        for (size_t i = 0; i < count; i++, carry >>= LIMB_BITS)
            limbs[i] = (uint32_t)(carry += limbs[i] * scale);
        if (carry)
            limbs[count++] = (uint32_t)carry;
    }
    *number = trimmed(limbs, count, false);
    return !number_is_too_wide(*number);
}

/* Divides in place and returns the remainder. */
static uint32_t divide_by_limb(uint32_t *limbs, size_t count, uint32_t divisor)
{
    uint64_t remainder = 0;
    while (count-- > 0) {
        remainder = remainder << LIMB_BITS | limbs[count];
        limbs[count] = (uint32_t)(remainder / divisor);
        remainder %= divisor;
    }
    return (uint32_t)remainder;
}

static uint32_t *copy_limbs(Arena *arena, Number number)
{
    uint32_t *limbs = NEW_ARRAY(arena, uint32_t, number.count);
    for (size_t i = 0; i < number.count; i++)
        limbs[i] = number.limbs[i];
    return limbs;
}

Str number_digits(Arena *arena, Number number, unsigned radix, bool upper_case)
{
    enum { GROUP_DIGITS = 7, MOST_DIGITS_IN_LIMB = 10 };
    const char *alphabet = upper_case ? "0123456789ABCDEF" : "0123456789abcdef";
    uint32_t *limbs = copy_limbs(arena, number), scale = radix == 16 ? 0x10000000 : 10000000;
    size_t room = number.count * MOST_DIGITS_IN_LIMB + GROUP_DIGITS;
    char *end = (char *)arena_alloc_raw(arena, room) + room, *start = end;
    size_t count = number.count;
    do {
        uint32_t group = divide_by_limb(limbs, count, scale);
        count = trimmed(limbs, count, false).count;
        for (int i = 0; i < GROUP_DIGITS && (count || group || start == end); i++, group /= radix)
            *--start = alphabet[group % radix];
    } while (count > 0);
    return str_between(start, end);
}

bool number_is_too_wide(Number number)
{
    return number.count > MAX_LIMBS;
}

static int compare_magnitudes(Number a, Number b)
{
    for (size_t i = MAX_OF(a.count, b.count); i-- > 0;)
        if (limb_at(a, i) != limb_at(b, i))
            return ORDER_OF(limb_at(a, i), limb_at(b, i));
    return 0;
}

int number_compare(Number a, Number b)
{
    if (a.is_negative != b.is_negative)
        return a.is_negative ? -1 : 1;
    return a.is_negative ? compare_magnitudes(b, a) : compare_magnitudes(a, b);
}

Number number_negate(Number number)
{
    return trimmed(number.limbs, number.count, !number.is_negative);
}

/* Adds or subtracts the magnitude of `b`; in subtracting it must be the smaller. `out` has room for
 * one limb more than `a`, and may hold `a`. */
static Number combine(uint32_t *out, Number a, Number b, bool subtract)
{
    int64_t carry = 0;
    for (size_t i = 0; i <= a.count; i++, carry >>= LIMB_BITS) {
        carry += (int64_t)limb_at(a, i) + (subtract ? -(int64_t)limb_at(b, i) : limb_at(b, i));
        out[i] = (uint32_t)carry;
    }
    return trimmed(out, (size_t)a.count + 1, a.is_negative);
}

Number number_add(Arena *arena, Number a, Number b)
{
    if (compare_magnitudes(a, b) < 0)
        return number_add(arena, b, a);
    uint32_t *sum = NEW_ARRAY(arena, uint32_t, (size_t)a.count + 1);
    return combine(sum, a, b, a.is_negative != b.is_negative);
}

Number number_multiply(Arena *arena, Number a, Number b)
{
    size_t count = (size_t)a.count + b.count;
    uint32_t *product = NEW_ARRAY(arena, uint32_t, count);
    for (size_t i = 0; i < a.count; i++) {
        uint64_t carry = 0;
        for (size_t j = 0; j < b.count; j++, carry >>= LIMB_BITS)
            product[i + j] =
                (uint32_t)(carry += (uint64_t)a.limbs[i] * b.limbs[j] + product[i + j]);
        product[i + b.count] = (uint32_t)carry;
    }
    return trimmed(product, count, a.is_negative != b.is_negative);
}

/* Long division in place, one bit at a time. */
static void divide_by_bits(Arena *arena, uint32_t *limbs, size_t count, Number divisor)
{
    uint32_t *room = NEW_ARRAY(arena, uint32_t, (size_t)divisor.count + 2);
    Number remainder = {room};
    for (size_t bit = count * LIMB_BITS; bit-- > 0;) {
        uint32_t *limb = &limbs[bit / LIMB_BITS], mask = 1U << bit % LIMB_BITS;
        remainder = combine(room, remainder, remainder, false);
        room[0] |= (*limb & mask) != 0;
        remainder = trimmed(room, MAX_OF(remainder.count, 1), false);
        *limb &= ~mask;
        if (compare_magnitudes(remainder, divisor) >= 0) {
            remainder = combine(room, remainder, divisor, true);
            *limb |= mask;
        }
    }
}

Number number_divide(Arena *arena, Number dividend, Number divisor)
{
    uint32_t *quotient = copy_limbs(arena, dividend);
    if (divisor.count == 1)
        divide_by_limb(quotient, dividend.count, divisor.limbs[0]);
    else
        divide_by_bits(arena, quotient, dividend.count, divisor);
    return trimmed(quotient, dividend.count, dividend.is_negative != divisor.is_negative);
}
