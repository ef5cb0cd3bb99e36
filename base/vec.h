/* Growable arrays in an arena. A zeroed one is empty. Pushing may move the items. */
#ifndef BASE_VEC_H
#define BASE_VEC_H
#include "base/arena.h"

#include <stdlib.h>

/* Use as `typedef VEC(Part) Parts;`. */
#define VEC(Type)        \
    struct {             \
        Type *items;     \
        size_t len, cap; \
    }

/* Returns `items` with room for `needed` of them, and updates `cap`. */
void *vec_enlarge(Arena *arena, void *items, size_t *cap, size_t needed, size_t item_size)
    __attribute__((returns_nonnull));

/* Makes room for `extra` more items. */
#define vec_reserve(arena, vec, extra)                                                           \
    do {                                                                                         \
        if (!(vec)->items || (vec)->len + (extra) > (vec)->cap)                                  \
            (vec)->items = vec_enlarge((arena), (vec)->items, &(vec)->cap, (vec)->len + (extra), \
                                       sizeof(__typeof__(*(vec)->items)));                       \
    } while (0)

#define vec_push(arena, vec, ...)                          \
    do {                                                   \
        __typeof__(*(vec)->items) pushed_ = (__VA_ARGS__); \
        vec_reserve(arena, vec, 1);                        \
        (vec)->items[(vec)->len++] = pushed_;              \
    } while (0)

#define vec_last(vec) (&(vec)->items[(vec)->len - 1])

/* Declares `item` as a pointer to each item in turn. The body must not push to `vec`. */
#define vec_each(item, vec)                                           \
    for (__typeof__(*(vec)->items) *item = (vec)->items; /* NOLINT */ \
         item && item != (vec)->items + (vec)->len; item++)

#define vec_reverse(vec)                                                  \
    for (size_t low_ = 0, high_ = (vec)->len; low_ + 1 < high_; low_++) { \
        __typeof__(*(vec)->items) swapped_ = (vec)->items[--high_];       \
        (vec)->items[high_] = (vec)->items[low_];                         \
        (vec)->items[low_] = swapped_;                                    \
    }

#define vec_sort(vec, compare)                                                             \
    do {                                                                                   \
        if ((vec)->len > 1)                                                                \
            qsort((vec)->items, (vec)->len, sizeof(__typeof__(*(vec)->items)), (compare)); \
    } while (0)
#endif
