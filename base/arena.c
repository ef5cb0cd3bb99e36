#include "base/arena.h"

#include <malloc.h>
#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define ARENA_POISONS
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(ARENA_POISONS)
#include <sanitizer/asan_interface.h>
#define POISON(address, bytes) ASAN_POISON_MEMORY_REGION(address, bytes)
#define UNPOISON(address, bytes) ASAN_UNPOISON_MEMORY_REGION(address, bytes)
enum { GUARD_BYTES = 16 };
#else
#define POISON(address, bytes) ((void)0)
#define UNPOISON(address, bytes) ((void)0)
enum { GUARD_BYTES = 0 };
#endif

/* A request of LARGE_BYTES or more has a block to itself, so that growing it leaves no copy. */
enum { FIRST_BLOCK_BYTES = 4 << 10, LARGEST_BLOCK_BYTES = 1 << 20, LARGE_BYTES = 32 << 10 };
enum { WORTH_POPULATING_BYTES = 128 << 10, HUGE_BYTES = 4 << 20 };

struct ArenaBlock {
    ArenaBlock *next, *previous;
    alignas(max_align_t) char data[];
};

void out_of_memory(void)
{
    fputs("fatal: out of memory\n", stderr);
    abort();
}

static size_t footprint(size_t bytes)
{
    return (bytes + GUARD_BYTES + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
}

static ArenaBlock *block_of(void *data)
{
    return (ArenaBlock *)((char *)data - offsetof(ArenaBlock, data));
}

static size_t block_bytes(size_t data_bytes)
{
    if (data_bytes > PTRDIFF_MAX - sizeof(ArenaBlock))
        out_of_memory();
    return sizeof(ArenaBlock) + data_bytes;
}

/* Points the neighbours of a new or moved block at it. */
static char *link_block(Arena *arena, ArenaBlock *block)
{
    if (block->next)
        block->next->previous = block;
    if (block->previous)
        block->previous->next = block;
    else
        arena->blocks = block;
    return block->data;
}

static char *add_block(Arena *arena, ArenaBlock *block)
{
    if (!block)
        out_of_memory();
    block->next = arena->blocks;
    block->previous = NULL;
    return link_block(arena, block);
}

static void start_small_block(Arena *arena, size_t needed)
{
    size_t size = MIN_OF(MAX_OF(arena->block_size * 2, FIRST_BLOCK_BYTES), LARGEST_BLOCK_BYTES);
    arena->block_size = MAX_OF(size, needed);
    arena->next = add_block(arena, malloc(block_bytes(arena->block_size)));
    arena->end = arena->next + arena->block_size;
    POISON(arena->next, arena->block_size);
}

/* madvise wants the start of a page. */
static void advise(void *memory, size_t bytes, int advice)
{
    size_t lead = (uintptr_t)memory % (size_t)getpagesize();
    madvise((char *)memory - lead, lead + bytes, advice);
}

/* Faulting a big file's buffer in by small pages takes longer than searching it. The advice covers
 * the block's whole mapping, since realloc cannot move one that has been split. */
static void *allocate_large(size_t bytes)
{
    char *memory = malloc(bytes);
    if (memory && bytes >= HUGE_BYTES)
        advise(memory, malloc_usable_size(memory), MADV_HUGEPAGE);
    return memory;
}

void *arena_alloc_raw(Arena *arena, size_t bytes)
{
    if (bytes >= LARGE_BYTES)
        return add_block(arena, allocate_large(block_bytes(bytes)));
    size_t needed = footprint(bytes);
    if (!arena->next || needed > (size_t)(arena->end - arena->next))
        start_small_block(arena, needed);
    char *memory = arena->next;
    arena->next += needed;
    UNPOISON(memory, bytes);
    return memory;
}

void *arena_alloc(Arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        out_of_memory();
    if (bytes >= LARGE_BYTES)
        return add_block(arena, calloc(1, block_bytes(bytes)));
    return memset(arena_alloc_raw(arena, bytes), 0, bytes);
}

void *arena_grow(Arena *arena, void *old, size_t old_bytes, size_t new_bytes)
{
    if (!old)
        return arena_alloc_raw(arena, new_bytes);
    if (new_bytes <= old_bytes)
        return old;
    if (old_bytes >= LARGE_BYTES) {
        ArenaBlock *block = realloc(block_of(old), block_bytes(new_bytes));
        if (!block)
            out_of_memory();
        return link_block(arena, block);
    }
    char *start = old;
    if (new_bytes < LARGE_BYTES && start + footprint(old_bytes) == arena->next &&
        footprint(new_bytes) <= (size_t)(arena->end - start)) {
        arena->next = start + footprint(new_bytes);
        UNPOISON(start, new_bytes);
        return start;
    }
    void *moved = memcpy(arena_alloc_raw(arena, new_bytes), old, old_bytes);
    POISON(old, old_bytes);
    return moved;
}

void arena_will_fill(void *memory, size_t bytes)
{
    enum { POPULATE_WRITE = 23 }; /* Of Linux 5.14; older kernels refuse it, which does no harm. */
    if (bytes >= WORTH_POPULATING_BYTES)
        advise(memory, bytes, POPULATE_WRITE);
}

static void free_blocks_but(Arena *arena, const ArenaBlock *kept)
{
    for (ArenaBlock *block = arena->blocks, *next; block; block = next) {
        next = block->next;
        if (block != kept)
            free(block);
    }
    arena->blocks = NULL;
}

void arena_reset(Arena *arena)
{
    ArenaBlock *kept = arena->end ? block_of(arena->end - arena->block_size) : NULL;
    free_blocks_but(arena, kept);
    if (kept) {
        arena->next = add_block(arena, kept);
        POISON(arena->next, arena->block_size);
    }
}

void arena_free(Arena *arena)
{
    free_blocks_but(arena, NULL);
    *arena = (Arena){0};
}
