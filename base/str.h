/* Borrowed slices of bytes. A slice is not NUL-terminated, and a zeroed one is empty. */
#ifndef BASE_STR_H
#define BASE_STR_H
#include "base/vec.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const char *ptr;
    size_t len;
} Str;

typedef VEC(Str) StrList;

#define STR(literal) ((Str){"" literal, sizeof(literal) - 1})
/* The two arguments of a "%.*s". */
#define STR_ARG(text) (int)(text).len, (text).ptr ? (text).ptr : ""
#define STR_NOT_FOUND SIZE_MAX
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* ASCII only, whatever the locale. */
static inline bool char_is_digit(char c)
{
    return c >= '0' && c <= '9';
}
static inline bool char_is_alpha(char c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}
static inline bool char_is_alnum(char c)
{
    return char_is_alpha(c) || char_is_digit(c);
}
static inline bool char_is_blank(char c)
{
    return c == ' ' || c == '\t';
}
static inline bool char_is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}
static inline bool char_is_in(char c, const char *set)
{
    return c != '\0' && strchr(set, c);
}
static inline char char_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c | 0x20 : c);
}

/* The value of a digit in any radix up to 36, or 36 for another byte. */
static inline unsigned char_digit_value(char c)
{
    if (char_is_digit(c))
        return (unsigned)(c - '0');
    return char_is_alpha(c) ? (unsigned)(char_lower(c) - 'a' + 10) : 36;
}

/* NULL gives the empty slice. */
static inline Str str_from(const char *text)
{
    return (Str){text, text ? strlen(text) : 0};
}
static inline Str str_between(const char *start, const char *end)
{
    return (Str){start, (size_t)(end - start)};
}
static inline const char *str_end(Str text)
{
    return text.len ? text.ptr + text.len : text.ptr;
}

/* These four clamp their counts to the text. */
static inline Str str_head(Str text, size_t count)
{
    return (Str){text.ptr, MIN_OF(count, text.len)};
}
static inline Str str_skip(Str text, size_t count)
{
    return count >= text.len ? (Str){str_end(text), 0} : (Str){text.ptr + count, text.len - count};
}
static inline Str str_tail(Str text, size_t count)
{
    return str_skip(text, text.len - MIN_OF(count, text.len));
}
static inline Str str_slice(Str text, size_t start, size_t end)
{
    return str_skip(str_head(text, end), start);
}

static inline bool str_eq(Str a, Str b)
{
    return a.len == b.len && (a.len == 0 || memcmp(a.ptr, b.ptr, a.len) == 0);
}
static inline bool str_is(Str text, const char *word)
{
    return str_eq(text, str_from(word));
}
static inline bool str_starts_with(Str text, Str prefix)
{
    return str_eq(str_head(text, prefix.len), prefix);
}
static inline bool str_ends_with(Str text, Str suffix)
{
    return str_eq(str_tail(text, suffix.len), suffix);
}

/* Removes `prefix` from the text and returns true, if it is there. */
static inline bool str_consume(Str *text, Str prefix)
{
    if (!str_starts_with(*text, prefix))
        return false;
    *text = str_skip(*text, prefix.len);
    return true;
}
bool str_consume_suffix(Str *text, Str suffix);

/* Orders by unsigned bytes. `str_order` is the same for qsort, on anything that begins with a Str.
 */
int str_compare(Str a, Str b);
int str_order(const void *a, const void *b);

/* An offset, or STR_NOT_FOUND. */
size_t str_find(Str text, Str needle);
size_t str_find_byte(Str text, char byte);
size_t str_find_last_byte(Str text, char byte);
static inline bool str_contains(Str text, Str needle)
{
    return str_find(text, needle) != STR_NOT_FOUND;
}
size_t str_count_byte(Str text, char byte);
/* What follows the last LF, or all of the text if it has none. */
Str str_last_line(Str text);

/* These remove ASCII white space. */
Str str_trim_left(Str text);
Str str_trim_right(Str text);
Str str_trim(Str text);
Str str_skip_bom(Str text);

/* Returns what precedes the first `separator`, or all of the text, and moves past it. */
Str str_take_until(Str *text, char separator);
/* Returns the next line without its LF or CRLF. */
Str str_take_line(Str *text);
Str str_take_while(Str *text, bool (*accepts)(char));

/* The whole text must be a number that fits. Radix 0 reads the prefixes 0x, 0b, 0o and 0. */
bool str_to_u64_radix(Str text, unsigned radix, uint64_t *value);
bool str_to_u64(Str text, uint64_t *value);
bool str_to_u32(Str text, uint32_t *value);
bool str_to_double(Str text, double *value);

/* What these allocate is followed by a NUL, so its `ptr` is also a C string. */
Str str_copy(Arena *arena, Str text);
Str str_concat(Arena *arena, Str first, Str second);
Str str_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
Str str_replace(Arena *arena, Str text, Str old, Str replacement);
Str str_join(Arena *arena, StrList parts, Str separator);
static inline const char *str_c(Arena *arena, Str text)
{
    return str_copy(arena, text).ptr;
}

/* Keeps empty pieces, though an empty text has none. The pieces point into the text. */
StrList str_split(Arena *arena, Str text, char separator);

StrList strlist_from_argv(Arena *arena, int count, char *const *words);
/* A view of all but the first `count` items; pushing to it is not allowed. */
StrList strlist_skip(StrList list, size_t count);
void strlist_append(Arena *arena, StrList *list, StrList more);
bool strlist_contains(StrList list, Str wanted);
#endif
