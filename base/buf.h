/* Text or bytes being built in an arena. Adding may move what is already there. */
#ifndef BASE_BUF_H
#define BASE_BUF_H
#include "base/str.h"

typedef struct {
    Arena *arena;
    char *data;
    size_t len, cap;
} Buf;

static inline Buf buf_new(Arena *arena)
{
    return (Buf){.arena = arena};
}

/* Makes room for `extra` bytes and a NUL, and returns where they go. `len` stays as it is. */
static inline char *buf_reserve(Buf *buf, size_t extra)
{
    if (!buf->data || buf->cap - buf->len <= extra)
        buf->data = vec_enlarge(buf->arena, buf->data, &buf->cap, buf->len + extra + 16, 1);
    return buf->data + buf->len;
}

/* `text` must not point into the buffer. */
static inline void buf_add(Buf *buf, Str text)
{
    if (text.len == 0)
        return;
    memcpy(buf_reserve(buf, text.len), text.ptr, text.len);
    buf->len += text.len;
}

static inline void buf_add_c(Buf *buf, const char *text)
{
    buf_add(buf, str_from(text));
}

static inline void buf_add_byte(Buf *buf, char byte)
{
    *buf_reserve(buf, 1) = byte;
    buf->len++;
}

void buf_add_repeated(Buf *buf, char byte, size_t count);
/* In decimal, and much cheaper than buf_printf. */
void buf_add_u64(Buf *buf, uint64_t number);
void buf_printf(Buf *buf, const char *format, ...) PRINTF_LIKE(2);
void buf_vprintf(Buf *buf, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

/* The contents, followed by a NUL. Valid until the next addition. */
static inline Str buf_str(Buf *buf)
{
    *buf_reserve(buf, 0) = '\0';
    return (Str){buf->data, buf->len};
}
#endif
