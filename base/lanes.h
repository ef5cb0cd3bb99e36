/* Sixteen bytes at a time. Comparing Lanes gives all ones in each lane where the test holds. */
#ifndef BASE_LANES_H
#define BASE_LANES_H
#include "base/str.h"

#include <endian.h>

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

/* At most eight bytes as a little-endian number, by loads that may overlap. */
static inline uint64_t lanes_load_word(const char *at, size_t count)
{
    uint32_t low, high;
    if (count == 0)
        return 0;
    if (count < sizeof low)
        return (uint8_t)at[0] | (uint64_t)(uint8_t)at[count / 2] << count / 2 * 8 |
               (uint64_t)(uint8_t)at[count - 1] << (count - 1) * 8;
    memcpy(&low, at, sizeof low);
    memcpy(&high, at + count - sizeof high, sizeof high);
    return le32toh(low) | (uint64_t)le32toh(high) << (count - sizeof high) * 8;
}

/* As `lanes_load`, with zeros for what lies at or past `end`. */
static inline Lanes lanes_load_before(const char *at, const char *end)
{
    typedef uint64_t Words __attribute__((vector_size(LANE_COUNT)));
    size_t count = (size_t)(end - at), low = MIN_OF(count, sizeof(uint64_t));
    if (__builtin_expect(count >= LANE_COUNT, true))
        return lanes_load(at);
    return (Lanes)(Words){htole64(lanes_load_word(at, low)),
                          htole64(lanes_load_word(at + low, count - low))};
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
