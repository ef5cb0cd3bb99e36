#include "base/buf.h"

#include <stdio.h>

void buf_add_repeated(Buf *buf, char byte, size_t count)
{
    memset(buf_reserve(buf, count), byte, count);
    buf->len += count;
}

void buf_add_u64(Buf *buf, uint64_t number)
{
    char digits[20], *start = digits + sizeof digits;
    do {
        *--start = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    buf_add(buf, str_between(start, digits + sizeof digits));
}

void buf_vprintf(Buf *buf, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    char *at = buf_reserve(buf, 96);
    size_t room = buf->cap - buf->len;
    int written = vsnprintf(at, room, format, arguments);
    if (written < 0)
        out_of_memory();
    size_t length = (size_t)written;
    if (length >= room)
        vsnprintf(buf_reserve(buf, length), length + 1, format, again);
    va_end(again);
    buf->len += length;
}

void buf_printf(Buf *buf, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(buf, format, arguments);
    va_end(arguments);
}
