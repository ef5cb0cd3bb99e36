#include "harness/check/distance.h"

enum { WORD_BITS = 64 };

Yardstick yardstick_new(Arena *arena, Str text)
{
    size_t words = (text.len + WORD_BITS - 1) / WORD_BITS;
    Yardstick yardstick = {text.len, words, NEW_ARRAY(arena, uint64_t, (UINT8_MAX + 1) * words),
                           NEW_ARRAY(arena, uint64_t, words), NEW_ARRAY(arena, uint64_t, words)};
    for (size_t i = 0; i < text.len; i++)
        yardstick.places[(uint8_t)text.ptr[i] * words + i / WORD_BITS] |= (uint64_t)1
                                                                          << i % WORD_BITS;
    return yardstick;
}

/* Moves on to the next column of the table. */
static inline void advance(Yardstick *y, const uint64_t *places)
{
    uint64_t gain_above = 1, loss_above = 0;
    for (size_t word = 0; word < y->words; word++) {
        uint64_t rises = y->rises[word], falls = y->falls[word];
        uint64_t equal = places[word] | loss_above, vertical = places[word] | falls;
        uint64_t horizontal = (((equal & rises) + rises) ^ rises) | equal;
        uint64_t gains = falls | ~(horizontal | rises), losses = rises & horizontal;
        uint64_t moved_gains = gains << 1 | gain_above, moved_losses = losses << 1 | loss_above;
        y->rises[word] = moved_losses | ~(vertical | moved_gains);
        y->falls[word] = moved_gains & vertical;
        gain_above = gains >> (WORD_BITS - 1);
        loss_above = losses >> (WORD_BITS - 1);
    }
}

size_t yardstick_distance(Yardstick *y, Str other)
{
    for (size_t word = 0; word < y->words; word++) {
        y->rises[word] = UINT64_MAX;
        y->falls[word] = 0;
    }
    for (size_t i = 0; i < other.len; i++)
        advance(y, y->places + (uint8_t)other.ptr[i] * y->words);
    size_t distance = other.len;
    for (size_t word = 0; word < y->words; word++) {
        uint64_t rows = UINT64_MAX >> (WORD_BITS - MIN_OF(y->length - word * WORD_BITS, WORD_BITS));
        distance += (size_t)__builtin_popcountll(y->rises[word] & rows);
        distance -= (size_t)__builtin_popcountll(y->falls[word] & rows);
    }
    return distance;
}
