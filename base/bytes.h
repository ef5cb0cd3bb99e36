/* Little-endian and LEB128 numbers in binary files. A cursor never reads past its bytes: the first
 * fault sticks and every later read gives zero, so a reader may check once for each item. */
#ifndef BASE_BYTES_H
#define BASE_BYTES_H
#include "base/buf.h"

typedef enum {
    BYTES_OK,
    BYTES_TRUNCATED,
    BYTES_TOO_LARGE, /* A LEB128 number does not fit in 64 bits. */
} BytesFault;

typedef struct {
    Str rest; /* After a fault it is empty, and points at the item that could not be read. */
    BytesFault fault;
} ByteCursor;

static inline ByteCursor bytes_cursor(Str bytes)
{
    return (ByteCursor){.rest = bytes};
}

Str bytes_take(ByteCursor *cursor, uint64_t count);
/* The text before the next NUL, which is passed too. */
Str bytes_take_c_string(ByteCursor *cursor);

/* An unsigned number of `width` bytes, at most 8. */
uint64_t bytes_take_fixed(ByteCursor *cursor, size_t width);
static inline uint8_t bytes_take_u8(ByteCursor *cursor)
{
    return (uint8_t)bytes_take_fixed(cursor, sizeof(uint8_t));
}
static inline uint32_t bytes_take_u32(ByteCursor *cursor)
{
    return (uint32_t)bytes_take_fixed(cursor, sizeof(uint32_t));
}
static inline uint64_t bytes_take_u64(ByteCursor *cursor)
{
    return bytes_take_fixed(cursor, sizeof(uint64_t));
}

uint64_t bytes_take_uleb(ByteCursor *cursor);
int64_t bytes_take_sleb(ByteCursor *cursor);

/* Returns `count` if that many items of at least `item_bytes` each can follow. Otherwise the input
 * is truncated and the result is 0, so a damaged count never sizes an allocation or a loop. */
size_t bytes_bound_count(ByteCursor *cursor, uint64_t count, size_t item_bytes);

void bytes_add_fixed(Buf *out, uint64_t number, size_t width);
static inline void bytes_add_u32(Buf *out, uint32_t number)
{
    bytes_add_fixed(out, number, sizeof number);
}
static inline void bytes_add_u64(Buf *out, uint64_t number)
{
    bytes_add_fixed(out, number, sizeof number);
}
void bytes_add_uleb(Buf *out, uint64_t number);

/* Overwrites eight bytes that were added earlier. */
void bytes_patch_u64(Buf *out, size_t offset, uint64_t number);
#endif
