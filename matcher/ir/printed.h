/* Shortcuts through text that is spaced exactly as LLVM prints it. They are several times cheaper
 * than tokens, and decide nothing: where one does not fit, the caller reads the tokens instead. */
#ifndef MATCHER_IR_PRINTED_H
#define MATCHER_IR_PRINTED_H
#include "base/str.h"

typedef struct {
    const char *at, *end;
} Printed;

static inline bool printed_take(Printed *text, Str word)
{
    if ((size_t)(text->end - text->at) < word.len || memcmp(text->at, word.ptr, word.len) != 0)
        return false;
    text->at += word.len;
    return true;
}

static inline bool printed_at(const Printed *text, char byte)
{
    return text->at < text->end && *text->at == byte;
}

/* Takes digits whose value is at most `most`. */
static inline bool printed_take_number(Printed *text, uint32_t most, uint32_t *number)
{
    const char *start = text->at, *at = start;
    uint64_t value = 0;
    for (; at < text->end && char_is_digit(*at) && value <= most; at++)
        value = value * 10 + (uint64_t)(*at - '0');
    text->at = at;
    *number = (uint32_t)value;
    return at > start && value <= most;
}

/* Takes digits of any value, after a minus if there is one. */
static inline bool printed_skip_integer(Printed *text)
{
    const char *start = text->at + printed_at(text, '-'), *at = start;
    while (at < text->end && char_is_digit(*at))
        at++;
    text->at = at;
    return at > start;
}
#endif
