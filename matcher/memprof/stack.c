#include "matcher/memprof/stack.h"

#include "matcher/memprof/blake3.h"

#include <endian.h>

typedef struct {
    uint64_t function;
    uint32_t line_offset, column;
} HashedFrame;

int memprof_stack_compare(MemprofStack a, MemprofStack b)
{
    for (size_t i = 0; i < a.len && i < b.len; i++) {
        const MemprofFrame *first = &a.items[i], *second = &b.items[i];
        if (first->function != second->function)
            return ORDER_OF(first->function, second->function);
        if (first->line_offset != second->line_offset)
            return ORDER_OF(first->line_offset, second->line_offset);
        if (first->column != second->column)
            return ORDER_OF(first->column, second->column);
    }
    return ORDER_OF(a.len, b.len);
}

uint64_t memprof_stack_id(MemprofStack stack)
{
    HashedFrame *frames = calloc(stack.len + 1, sizeof *frames);
    if (!frames)
        out_of_memory();
    for (size_t i = 0; i < stack.len; i++) {
        const MemprofFrame *frame = &stack.items[i];
        frames[i] = (HashedFrame){htole64(frame->function), htole32(frame->line_offset),
                                  htole32(frame->column)};
    }
    uint64_t id = blake3_u64((Str){(const char *)frames, stack.len * sizeof *frames});
    free(frames);
    return id;
}
