#include "harness/check/format.h"

static unsigned radix_of(NumberFormat format)
{
    return format_is_hex(format) ? 16 : 10;
}

Str format_write(Arena *arena, NumberFormat format, Number number)
{
    Str digits = number_digits(arena, number, radix_of(format), format.conversion == 'X');
    if (!number.is_negative && !format.has_prefix && digits.len >= format.precision)
        return digits;
    Buf out = buf_new(arena);
    buf_add_c(&out, number.is_negative ? "-" : "");
    buf_add_c(&out, format.has_prefix ? "0x" : "");
    buf_add_repeated(&out, '0', format.precision - MIN_OF(digits.len, format.precision));
    buf_add(&out, digits);
    return buf_str(&out);
}

bool format_read(Arena *arena, NumberFormat format, Str text, Number *number)
{
    bool is_negative = str_consume(&text, STR("-"));
    Str digits = str_skip(text, format.has_prefix ? strlen("0x") : 0);
    if (!number_from_digits(arena, digits, radix_of(format), number))
        return false;
    *number = is_negative ? number_negate(*number) : *number;
    return true;
}

void format_add_wildcard(Buf *out, NumberFormat format)
{
    const char *letters = format.conversion == 'x' ? "a-f" : format.conversion == 'X' ? "A-F" : "";
    buf_add_c(out, format.conversion == 'd' ? "-?" : format.has_prefix ? "0x" : "");
    if (format.precision) {
        buf_printf(out, "([1-9%s][0-9%s]*)?[0-9%s]{%u}", letters, letters, letters,
                   format.precision);
        return;
    }
    buf_add_c(out, "[0-9");
    buf_add_c(out, letters);
    buf_add_c(out, "]+");
}
