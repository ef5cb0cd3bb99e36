#include "base/edit_distance.h"

enum { WORD_BITS = 64 };

EditDistance edit_distance_from(Arena *arena, Str text)
{
    size_t words = (text.len + WORD_BITS - 1) / WORD_BITS;
    EditDistance from = {text.len,
                         words,
                         false,
                         NEW_ARRAY(arena, uint64_t, (UINT8_MAX + 1) * words),
                         NEW_ARRAY(arena, uint64_t, words),
                         NEW_ARRAY(arena, uint64_t, words),
                         NEW_ARRAY(arena, uint64_t, words)};
    for (size_t i = 0; i < text.len; i++)
        from.places[(uint8_t)text.ptr[i] * words + i / WORD_BITS] |= (uint64_t)1 << i % WORD_BITS;
    return from;
}

/* Moves on to the next column of the table. `places` are those of its byte, and `earlier` those of
 * the byte before if swaps count. A completed swap is as good as an equal byte. */
static inline void advance(EditDistance *from, const uint64_t *places, const uint64_t *earlier)
{
    uint64_t gain_above = 1, loss_above = 0, swap_above = 0;
    for (size_t word = 0; word < from->words; word++) {
        uint64_t rises = from->rises[word], falls = from->falls[word], same = places[word];
        if (earlier) {
            uint64_t begun = from->swaps[word] & same;
            same |= (begun << 1 | swap_above) & earlier[word];
            swap_above = begun >> (WORD_BITS - 1);
        }
        uint64_t equal = same | loss_above, vertical = same | falls;
        uint64_t horizontal = (((equal & rises) + rises) ^ rises) | equal;
        uint64_t gains = falls | ~(horizontal | rises), losses = rises & horizontal;
        uint64_t moved_gains = gains << 1 | gain_above, moved_losses = losses << 1 | loss_above;
        from->rises[word] = moved_losses | ~(vertical | moved_gains);
        from->falls[word] = moved_gains & vertical;
        from->swaps[word] = ~(horizontal | falls);
        gain_above = gains >> (WORD_BITS - 1);
        loss_above = losses >> (WORD_BITS - 1);
    }
}

size_t edit_distance_to(EditDistance *from, Str other)
{
    for (size_t word = 0; word < from->words; word++) {
        from->rises[word] = UINT64_MAX;
        from->falls[word] = 0;
    }
    const uint64_t *earlier = NULL;
    for (size_t i = 0; i < other.len && from->words > 0; i++) {
        const uint64_t *places = from->places + (uint8_t)other.ptr[i] * from->words;
        advance(from, places, earlier);
        earlier = from->counts_swaps ? places : NULL;
    }
    size_t distance = other.len;
    for (size_t word = 0; word < from->words; word++) {
        size_t unused = WORD_BITS - MIN_OF(from->length - word * WORD_BITS, WORD_BITS);
        distance += (size_t)__builtin_popcountll(from->rises[word] << unused);
        distance -= (size_t)__builtin_popcountll(from->falls[word] << unused);
    }
    return distance;
}

size_t edit_distance_within(Str a, Str b, size_t limit)
{
    if (MAX_OF(a.len, b.len) - MIN_OF(a.len, b.len) > limit)
        return limit + 1;
    Arena scratch = {0};
    EditDistance from = edit_distance_from(&scratch, a);
    from.counts_swaps = true;
    size_t distance = edit_distance_to(&from, b);
    arena_free(&scratch);
    return distance > limit ? limit + 1 : distance;
}
