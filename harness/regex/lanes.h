/* Sixteen bytes at a time. Comparing Lanes gives all ones in each lane where the test holds. */
#ifndef HARNESS_REGEX_LANES_H
#define HARNESS_REGEX_LANES_H
#include "base/str.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { LANE_COUNT = 16 };

typedef signed char Lanes __attribute__((vector_size(LANE_COUNT)));

static inline Lanes lanes_load(const char *at)
{
    Lanes lanes;
    memcpy(&lanes, at, sizeof lanes);
    return lanes;
}

/* As `lanes_load`, with zeros for what lies at or past `end`. */
static inline Lanes lanes_load_before(const char *at, const char *end)
{
    if (__builtin_expect(end - at >= LANE_COUNT, true))
        return lanes_load(at);
    Lanes lanes = {0};
    for (int i = 0; i < end - at; i++)
        lanes[i] = (signed char)at[i];
    return lanes;
}

static inline Lanes lanes_of(char byte)
{
    return (Lanes){0} + (signed char)byte;
}

/* One bit for each lane of a comparison, the first lane lowest. */
static inline unsigned lanes_mask(Lanes tested)
{
#ifdef __SSE2__
    return (unsigned)_mm_movemask_epi8((__m128i)tested);
#else
    uint64_t halves[2];
    memcpy(halves, &tested, sizeof halves);
    unsigned mask = 0;
    for (int i = 0; (halves[0] | halves[1]) && i < LANE_COUNT; i++)
        mask |= (unsigned)(tested[i] & 1) << i;
    return mask;
#endif
}

/* The first byte that is `one` or `other`, neither being NUL; or `end`. */
static inline const char *lanes_find_either(const char *at, const char *end, char one, char other)
{
    for (; at < end; at += MIN_OF(LANE_COUNT, end - at)) {
        Lanes bytes = lanes_load_before(at, end);
        unsigned found = lanes_mask((bytes == lanes_of(one)) | (bytes == lanes_of(other)));
        if (found)
            return at + __builtin_ctz(found);
    }
    return end;
}
#endif
