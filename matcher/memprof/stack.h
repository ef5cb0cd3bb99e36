/* Call stacks, innermost frame first, and the ids by which LLVM prints them. */
#ifndef MATCHER_MEMPROF_STACK_H
#define MATCHER_MEMPROF_STACK_H
#include "base/buf.h"

enum { MEMPROF_MAX_FRAMES = 10000 };

typedef struct {
    uint64_t function; /* A GUID. */
    uint32_t line_offset, column;
    bool is_inline; /* Kept for the files' sake. No id, order or match depends on it. */
} MemprofFrame;

typedef struct {
    const MemprofFrame *items;
    size_t len;
} MemprofStack;

/* These two clamp their counts to the stack. */
static inline MemprofStack memprof_stack_head(MemprofStack stack, size_t count)
{
    return (MemprofStack){stack.items, MIN_OF(count, stack.len)};
}
static inline MemprofStack memprof_stack_skip(MemprofStack stack, size_t count)
{
    return count < stack.len ? (MemprofStack){stack.items + count, stack.len - count}
                             : (MemprofStack){0};
}

/* Frame by frame, a prefix before its extensions. */
int memprof_stack_compare(MemprofStack a, MemprofStack b);

/* The "full context id". That of a single frame is its "stack id". */
uint64_t memprof_stack_id(MemprofStack stack);
static inline uint64_t memprof_frame_id(const MemprofFrame *frame)
{
    return memprof_stack_id((MemprofStack){frame, 1});
}
#endif
