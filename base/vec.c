#include "base/vec.h"

void *vec_enlarge(Arena *arena, void *items, size_t *cap, size_t needed, size_t item_size)
{
    size_t count = MAX_OF(MAX_OF(*cap * 2, needed), 4), bytes;
    if (__builtin_mul_overflow(count, item_size, &bytes))
        out_of_memory();
    items = arena_grow(arena, items, *cap * item_size, bytes);
    *cap = count;
    return items;
}
