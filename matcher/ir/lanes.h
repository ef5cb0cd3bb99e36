/* Sixteen bytes of text at once, in the compiler's portable vectors. */
#ifndef MATCHER_IR_LANES_H
#define MATCHER_IR_LANES_H
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { LANES = 16 };
typedef unsigned char Bytes __attribute__((vector_size(LANES)));
typedef signed char Truths __attribute__((vector_size(LANES)));

static inline Bytes lanes_load(const char *at)
{
    Bytes bytes;
    memcpy(&bytes, at, LANES);
    return bytes;
}

/* Spaces stand in for what lies past the end. */
Bytes lanes_load_last(const char *at, const char *end) __attribute__((cold));

static inline Bytes lanes_load_until(const char *at, const char *end)
{
    return end - at >= LANES ? lanes_load(at) : lanes_load_last(at, end);
}

/* One bit for each lane, the first lowest. */
static inline unsigned lanes_to_bits(Truths truths)
{
#ifdef __SSE2__
    return (unsigned)_mm_movemask_epi8((__m128i)truths);
#else
    unsigned bits = 0;
    for (unsigned lane = 0; lane < LANES; lane++)
        bits |= (truths[lane] & 1U) << lane;
    return bits;
#endif
}
#endif
