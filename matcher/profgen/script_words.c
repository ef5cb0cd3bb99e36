#include "matcher/profgen/script_words.h"

enum { MOST_HEX_DIGITS = 16 };

/* One more than each digit's value, and 0 for other bytes. A table has no branch to mispredict. */
static const uint8_t hex_ranks[256] = {
    ['0'] = 1,  2,  3,  4,  5,  6,  7, 8, 9, 10, //
    ['a'] = 11, 12, 13, 14, 15, 16,              //
    ['A'] = 11, 12, 13, 14, 15, 16,
};

/* Returns where the digits end, or NULL if there are none or their number is too large. */
static inline const char *scan_hex(const char *start, uint64_t *number)
{
    const char *end = start;
    uint64_t value = 0;
    for (unsigned rank; (rank = hex_ranks[(unsigned char)*end]); end++)
        value = value * 16 + rank - 1;
    *number = value;
    if (end > start && end - start <= MOST_HEX_DIGITS)
        return end;
    return str_to_u64_radix(str_between(start, end), 16, number) ? end : NULL;
}

static inline const char *scan_prefixed_hex(const char *start, uint64_t *number)
{
    return start[0] == '0' && start[1] == 'x' ? scan_hex(start + 2, number) : NULL;
}

static inline const char *skip_spaces(const char *at)
{
    while (*at == ' ')
        at++;
    return at;
}

/* The name of a file may hold parentheses, as in "(/bin/app (deleted))". */
static Str file_at_end(Str text)
{
    size_t open = 0;
    for (size_t at = text.len; at > 0 && (open > 0 || at == text.len); at--) {
        open += text.ptr[at - 1] == ')';
        if (text.ptr[at - 1] == '(' && open > 0 && --open == 0)
            return str_slice(text, at, text.len - 1);
    }
    return (Str){0};
}

bool script_parse_frame(Str line, uint64_t *address, Str *file)
{
    Str text = str_trim(line);
    const char *end = text.len > 0 ? scan_hex(text.ptr, address) : NULL;
    *file = (Str){0};
    if (!end || end == str_end(text))
        return end != NULL;
    Str rest = str_between(end, str_end(text));
    *file = file_at_end(rest);
    return *end == ' ' && (file->len > 0 || line.ptr[0] == '\t') &&
           script_find_branches(rest) == STR_NOT_FOUND;
}

size_t script_find_branches(Str line)
{
    for (Str rest = line; rest.len > 0; str_take_until(&rest, ' ')) {
        uint64_t from;
        const char *end = scan_prefixed_hex(rest.ptr, &from);
        if (end && (*end == '/' || *end == '('))
            return line.len - rest.len;
    }
    return STR_NOT_FOUND;
}

bool script_find_pid(Str columns, uint32_t *pid)
{
    while (columns.len > 0) {
        const char *start = columns.ptr;
        columns = str_trim_left(columns);
        Str word = str_take_until(&columns, ' ');
        Str number = str_take_until(&word, '/');
        /* The sampled address may be all digits too, but is padded to its full width. */
        if (str_end(number) - start < MOST_HEX_DIGITS && str_to_u32(number, pid))
            return true;
    }
    return false;
}

bool script_skip_address(Str *line)
{
    Str rest = str_between(MIN_OF(skip_spaces(line->ptr), str_end(*line)), str_end(*line));
    Str word = str_take_until(&rest, ' ');
    if (word.len == 0 || str_find_byte(word, '/') != STR_NOT_FOUND)
        return true;
    *line = rest;
    uint64_t address;
    return scan_hex(word.ptr, &address) == str_end(word);
}

/* Returns where the address and its file end, or NULL. */
static inline const char *scan_branch_address(const char *at, const char *end, uint64_t *address)
{
    at = scan_prefixed_hex(at, address);
    if (!at || *at != '(')
        return at;
    size_t close = str_find(str_between(at, end), STR(")/"));
    return close == STR_NOT_FOUND ? NULL : at + close + 1;
}

WordKind script_take_branch(Str *line, uint64_t *from, uint64_t *to)
{
    const char *at = skip_spaces(line->ptr), *end = str_end(*line);
    if (at >= end)
        return WORD_END;
    at = scan_branch_address(at, end, from);
    at = at && *at == '/' ? scan_branch_address(at + 1, end, to) : NULL;
    if (!at || (at < end && *at != '/' && *at != ' '))
        return WORD_INVALID;
    const char *space = memchr(at, ' ', (size_t)(end - at));
    *line = str_between(space ? space : end, end);
    return WORD_BRANCH;
}
