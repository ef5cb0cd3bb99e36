/* Memory owned by a lifetime: a run, a test or a command. A zeroed Arena is empty and ready.
 * One thread uses an arena at a time. Running out of memory aborts. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H
#include <stddef.h>

typedef struct ArenaBlock ArenaBlock;

typedef struct {
    ArenaBlock *blocks;
    char *next, *end; /* The free part of the block that serves small requests. */
    size_t block_size;
} Arena;

/* Zeroed memory for `count` items, aligned for any type. Never NULL. */
void *arena_alloc(Arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));

/* The same without the zeroing. */
void *arena_alloc_raw(Arena *arena, size_t bytes) __attribute__((returns_nonnull));

/* Enlarges the allocation `old`, which may be NULL. As with realloc, the old address is dead
 * afterwards, and the added bytes are not zeroed. */
void *arena_grow(Arena *arena, void *old, size_t old_bytes, size_t new_bytes)
    __attribute__((returns_nonnull));

/* A hint that all of this memory is about to be written, so that it need not fault page by page. */
void arena_will_fill(void *memory, size_t bytes);

/* Ends every allocation, and keeps one block for the next ones. */
void arena_reset(Arena *arena);
void arena_free(Arena *arena);

_Noreturn void out_of_memory(void);

#define NEW(arena, Type) ((Type *)arena_alloc((arena), 1, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_alloc((arena), (count), sizeof(Type)))

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN_OF(a, b) ((a) < (b) ? (a) : (b))
#define MAX_OF(a, b) ((a) > (b) ? (a) : (b))
/* -1, 0 or 1, for sorting. */
#define ORDER_OF(a, b) (((a) > (b)) - ((a) < (b)))
#endif
