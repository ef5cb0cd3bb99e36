/* How a number is written in the input: "%u", "%#.8x" and the like. */
#ifndef HARNESS_CHECK_FORMAT_H
#define HARNESS_CHECK_FORMAT_H
#include "harness/check/number.h"

typedef struct {
    char conversion; /* u, d, x or X; NUL for no format. */
    bool has_prefix; /* 0x */
    uint32_t precision;
} NumberFormat;

static inline bool format_is_hex(NumberFormat format)
{
    return char_lower(format.conversion) == 'x';
}

static inline bool format_eq(NumberFormat a, NumberFormat b)
{
    return a.conversion == b.conversion && a.has_prefix == b.has_prefix &&
           a.precision == b.precision;
}

/* A negative number gets its sign in every format. */
Str format_write(Arena *arena, NumberFormat format, Number number);
/* `text` comes from `format_write` or matches `format_add_wildcard`. False if it is too wide. */
bool format_read(Arena *arena, NumberFormat format, Str text, Number *number);

/* Adds the regular expression for any number in the format. */
void format_add_wildcard(Buf *out, NumberFormat format);
#endif
