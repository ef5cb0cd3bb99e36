/* A position in IR text, for the fast paths that read text spaced exactly as LLVM prints it. They
 * are several times cheaper than tokens. Where one does not match, the caller reads the tokens. */
#ifndef MATCHER_IR_CURSOR_H
#define MATCHER_IR_CURSOR_H
#include "base/str.h"

#include <endian.h>

typedef struct {
    const char *at, *end;
} TextCursor;

static inline bool cursor_take(TextCursor *text, Str word)
{
    if ((size_t)(text->end - text->at) < word.len || memcmp(text->at, word.ptr, word.len) != 0)
        return false;
    text->at += word.len;
    return true;
}

static inline bool cursor_at(const TextCursor *text, char byte)
{
    return text->at < text->end && *text->at == byte;
}

static inline Str cursor_take_while(TextCursor *text, bool (*accepts)(char))
{
    const char *start = text->at, *at = start;
    while (at < text->end && accepts(*at))
        at++;
    text->at = at;
    return str_between(start, at);
}

/* Reads a number of up to seven digits from eight bytes at once, and returns its length. Returns 0
 * for a longer one. */
static inline unsigned cursor_short_number(const char *at, uint64_t *value)
{
    const uint64_t each_byte = UINT64_MAX / 0xFF;
    uint64_t bytes;
    memcpy(&bytes, at, sizeof bytes);
    uint64_t digits = le64toh(bytes) ^ each_byte * '0';
    uint64_t others = (digits | (digits + each_byte * (0x80 - 10))) & each_byte * 0x80;
    unsigned count = others ? (unsigned)__builtin_ctzll(others) / 8 : 0;
    if (count == 0)
        return 0;
    digits <<= 8 * (8 - count);
    uint64_t pairs = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FF;
    uint64_t fours = (pairs * 100 + (pairs >> 16)) & 0x0000FFFF0000FFFF;
    *value = (uint32_t)(fours * 10000 + (fours >> 32));
    return count;
}

/* Takes digits whose value is at most `most`. */
static inline bool cursor_take_number(TextCursor *text, uint32_t most, uint32_t *number)
{
    const char *start = text->at, *at = start;
    uint64_t value = 0;
    if (text->end - at >= 8)
        at += cursor_short_number(at, &value);
    for (; at < text->end && char_is_digit(*at) && value <= most; at++)
        value = value * 10 + (uint64_t)(*at - '0');
    text->at = at;
    *number = (uint32_t)value;
    return at > start && value <= most;
}

/* Takes digits of any value, after a minus if there is one. */
static inline bool cursor_skip_integer(TextCursor *text)
{
    cursor_take(text, STR("-"));
    return cursor_take_while(text, char_is_digit).len > 0;
}
#endif
