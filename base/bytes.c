#include "base/bytes.h"

#include <endian.h>

enum { LEB_BITS = 7, LEB_PAYLOAD = 0x7F, LEB_SIGN = 0x40, LEB_MORE = 0x80, LEB_MAX_BYTES = 10 };

static uint64_t fail(ByteCursor *cursor, BytesFault fault)
{
    if (!cursor->fault)
        cursor->fault = fault;
    cursor->rest.len = 0;
    return 0;
}

Str bytes_take(ByteCursor *cursor, uint64_t count)
{
    if (count > cursor->rest.len)
        count = fail(cursor, BYTES_TRUNCATED);
    Str taken = str_head(cursor->rest, count);
    cursor->rest = str_skip(cursor->rest, count);
    return taken;
}

Str bytes_take_c_string(ByteCursor *cursor)
{
    Str text = bytes_take(cursor, str_find_byte(cursor->rest, '\0'));
    bytes_take(cursor, 1);
    return text;
}

uint64_t bytes_take_fixed(ByteCursor *cursor, size_t width)
{
    uint64_t number = 0;
    Str bytes = bytes_take(cursor, width);
    if (bytes.len > 0)
        memcpy(&number, bytes.ptr, bytes.len);
    return le64toh(number);
}

/* Returns the number's low 64 bits, and its encoding in `bytes`; that is empty after a fault. */
static uint64_t peek_leb(ByteCursor *cursor, Str *bytes)
{
    uint64_t number = 0;
    for (size_t i = 0; i < MIN_OF(cursor->rest.len, LEB_MAX_BYTES); i++) {
        number |= (uint64_t)(cursor->rest.ptr[i] & LEB_PAYLOAD) << (i * LEB_BITS);
        if (!(cursor->rest.ptr[i] & LEB_MORE)) {
            *bytes = (Str){cursor->rest.ptr, i + 1};
            return number;
        }
    }
    *bytes = (Str){0};
    return fail(cursor, cursor->rest.len < LEB_MAX_BYTES ? BYTES_TRUNCATED : BYTES_TOO_LARGE);
}

uint64_t bytes_take_uleb(ByteCursor *cursor)
{
    Str bytes;
    uint64_t number = peek_leb(cursor, &bytes);
    if (bytes.len == LEB_MAX_BYTES && bytes.ptr[LEB_MAX_BYTES - 1] > 1)
        return fail(cursor, BYTES_TOO_LARGE);
    cursor->rest = str_skip(cursor->rest, bytes.len);
    return number;
}

int64_t bytes_take_sleb(ByteCursor *cursor)
{
    Str bytes;
    uint64_t number = peek_leb(cursor, &bytes);
    int last = bytes.len > 0 ? bytes.ptr[bytes.len - 1] : 0;
    if (bytes.len == LEB_MAX_BYTES && last != 0 && last != LEB_PAYLOAD)
        return (int64_t)fail(cursor, BYTES_TOO_LARGE);
    if (bytes.len < LEB_MAX_BYTES && (last & LEB_SIGN))
        number |= UINT64_MAX << (bytes.len * LEB_BITS);
    cursor->rest = str_skip(cursor->rest, bytes.len);
    return (int64_t)number;
}

size_t bytes_bound_count(ByteCursor *cursor, uint64_t count, size_t item_bytes)
{
    return count <= cursor->rest.len / item_bytes ? count : fail(cursor, BYTES_TRUNCATED);
}

void bytes_add_fixed(Buf *out, uint64_t number, size_t width)
{
    uint64_t little = htole64(number);
    buf_add(out, (Str){(const char *)&little, width});
}

void bytes_add_uleb(Buf *out, uint64_t number)
{
    char *next = buf_reserve(out, LEB_MAX_BYTES);
    for (; number > LEB_PAYLOAD; number >>= LEB_BITS)
        *next++ = (char)(number | LEB_MORE);
    *next++ = (char)number;
    out->len = (size_t)(next - out->data);
}

void bytes_patch_u64(Buf *out, size_t offset, uint64_t number)
{
    uint64_t little = htole64(number);
    memcpy(out->data + offset, &little, sizeof little);
}
