#include "base/str.h"

#include "base/buf.h"

#include <math.h>

bool str_consume_suffix(Str *text, Str suffix)
{
    if (!str_ends_with(*text, suffix))
        return false;
    text->len -= suffix.len;
    return true;
}

int str_compare(Str a, Str b)
{
    int order = a.len && b.len ? memcmp(a.ptr, b.ptr, MIN_OF(a.len, b.len)) : 0;
    return order ? order : ORDER_OF(a.len, b.len);
}

int str_order(const void *a, const void *b)
{
    return str_compare(*(const Str *)a, *(const Str *)b);
}

static size_t offset_in(Str text, const char *found)
{
    return found ? (size_t)(found - text.ptr) : STR_NOT_FOUND;
}

size_t str_find(Str text, Str needle)
{
    if (needle.len == 0)
        return 0;
    return offset_in(text, text.len ? memmem(text.ptr, text.len, needle.ptr, needle.len) : NULL);
}

size_t str_find_byte(Str text, char byte)
{
    return offset_in(text, text.len ? memchr(text.ptr, byte, text.len) : NULL);
}

size_t str_find_last_byte(Str text, char byte)
{
    return offset_in(text, text.len ? memrchr(text.ptr, byte, text.len) : NULL);
}

size_t str_count_byte(Str text, char byte)
{
    /* Runs of a fixed length with a narrow counter are what compilers vectorise well. */
    enum { RUN = 128 };
    size_t count = 0, at = 0;
    for (; text.len - at >= RUN; at += RUN) {
        uint8_t in_run = 0;
        for (size_t i = 0; i < RUN; i++)
            in_run = (uint8_t)(in_run + (text.ptr[at + i] == byte));
        count += in_run;
    }
    for (; at < text.len; at++)
        count += text.ptr[at] == byte;
    return count;
}

Str str_trim_left(Str text)
{
    str_take_while(&text, char_is_space);
    return text;
}

Str str_trim_right(Str text)
{
    while (text.len > 0 && char_is_space(text.ptr[text.len - 1]))
        text.len--;
    return text;
}

Str str_trim(Str text)
{
    return str_trim_right(str_trim_left(text));
}

Str str_skip_bom(Str text)
{
    str_consume(&text, STR("\xEF\xBB\xBF"));
    return text;
}

Str str_take_until(Str *text, char separator)
{
    Str taken = str_head(*text, str_find_byte(*text, separator));
    *text = str_skip(*text, taken.len + 1);
    return taken;
}

Str str_take_line(Str *text)
{
    Str line = str_take_until(text, '\n');
    str_consume_suffix(&line, STR("\r"));
    return line;
}

Str str_last_line(Str text)
{
    size_t last_break = str_find_last_byte(text, '\n');
    return last_break == STR_NOT_FOUND ? text : str_skip(text, last_break + 1);
}

Str str_take_while(Str *text, bool (*accepts)(char))
{
    Str taken = {text->ptr, 0};
    while (taken.len < text->len && accepts(text->ptr[taken.len]))
        taken.len++;
    *text = str_skip(*text, taken.len);
    return taken;
}

static unsigned take_radix(Str *text)
{
    if (str_consume(text, STR("0x")) || str_consume(text, STR("0X")))
        return 16;
    if (str_consume(text, STR("0b")) || str_consume(text, STR("0B")))
        return 2;
    return str_consume(text, STR("0o")) || str_starts_with(*text, STR("0")) ? 8 : 10;
}

bool str_to_u64_radix(Str text, unsigned radix, uint64_t *value)
{
    if (radix == 0)
        radix = take_radix(&text);
    if (text.len == 0)
        return false;
    uint64_t number = 0;
    for (size_t i = 0; i < text.len; i++) {
        unsigned digit = char_digit_value(text.ptr[i]);
        if (digit >= radix || __builtin_mul_overflow(number, radix, &number) ||
            __builtin_add_overflow(number, digit, &number))
            return false;
    }
    *value = number;
    return true;
}

bool str_to_u64(Str text, uint64_t *value)
{
    return str_to_u64_radix(text, 10, value);
}

bool str_to_u32(Str text, uint32_t *value)
{
    uint64_t wide;
    if (!str_to_u64(text, &wide) || wide > UINT32_MAX)
        return false;
    *value = (uint32_t)wide;
    return true;
}

bool str_to_double(Str text, double *value)
{
    char digits[128], *end;
    if (text.len == 0 || text.len >= sizeof digits)
        return false;
    memcpy(digits, text.ptr, text.len);
    digits[text.len] = '\0';
    double number = strtod(digits, &end);
    if (end != digits + text.len || !isfinite(number))
        return false;
    *value = number;
    return true;
}

Str str_copy(Arena *arena, Str text)
{
    return str_concat(arena, text, (Str){0});
}

Str str_concat(Arena *arena, Str first, Str second)
{
    char *joined = arena_alloc_raw(arena, first.len + second.len + 1);
    if (first.len)
        memcpy(joined, first.ptr, first.len);
    if (second.len)
        memcpy(joined + first.len, second.ptr, second.len);
    joined[first.len + second.len] = '\0';
    return (Str){joined, first.len + second.len};
}

Str str_format(Arena *arena, const char *format, ...)
{
    Buf text = buf_new(arena);
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(&text, format, arguments);
    va_end(arguments);
    return buf_str(&text);
}

Str str_replace(Arena *arena, Str text, Str old, Str replacement)
{
    Buf result = buf_new(arena);
    for (size_t at; old.len > 0 && (at = str_find(text, old)) != STR_NOT_FOUND;) {
        buf_add(&result, str_head(text, at));
        buf_add(&result, replacement);
        text = str_skip(text, at + old.len);
    }
    buf_add(&result, text);
    return buf_str(&result);
}

Str str_join(Arena *arena, StrList parts, Str separator)
{
    Buf result = buf_new(arena);
    for (size_t i = 0; i < parts.len; i++) {
        if (i > 0)
            buf_add(&result, separator);
        buf_add(&result, parts.items[i]);
    }
    return buf_str(&result);
}

StrList str_split(Arena *arena, Str text, char separator)
{
    StrList pieces = {0};
    size_t count = text.len ? str_count_byte(text, separator) + 1 : 0;
    while (pieces.len < count)
        vec_push(arena, &pieces, str_take_until(&text, separator));
    return pieces;
}

StrList strlist_from_argv(Arena *arena, int count, char *const *words)
{
    StrList list = {0};
    for (int i = 0; i < count; i++)
        vec_push(arena, &list, str_from(words[i]));
    return list;
}

StrList strlist_skip(StrList list, size_t count)
{
    if (count >= list.len)
        return (StrList){0};
    return (StrList){list.items + count, list.len - count, 0};
}

void strlist_append(Arena *arena, StrList *list, StrList more)
{
    vec_each (item, &more)
        vec_push(arena, list, *item);
}

bool strlist_contains(StrList list, Str wanted)
{
    vec_each (item, &list)
        if (str_eq(*item, wanted))
            return true;
    return false;
}
