/* Binary search in arrays whose items begin with a uint64_t, by which they are sorted. */
#ifndef BASE_SORTED_H
#define BASE_SORTED_H
#include <stddef.h>
#include <stdint.h>

/* How many items have a key of at most `key`, which is also the position of the first above it. */
static inline size_t sorted_count_up_to(const void *items, size_t len, size_t item_size,
                                        uint64_t key)
{
    size_t low = 0, high = len;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (*(const uint64_t *)((const char *)items + middle * item_size) <= key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

#define vec_count_up_to(vec, key) \
    sorted_count_up_to((vec)->items, (vec)->len, sizeof *(vec)->items, (key))
#endif
