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

bool script_parse_frame(Str line, uint64_t *address)
{
    line = str_trim(line);
    return line.len > 0 && scan_hex(line.ptr, address) == str_end(line);
}

bool script_has_branches(Str line)
{
    Str rest = str_trim(line);
    str_take_until(&rest, ' ');
    Str second = str_consume(&rest, STR(" ")) ? rest : str_take_until(&rest, ' ');
    return str_starts_with(second, STR("0x")) && str_find_byte(second, '/') != STR_NOT_FOUND;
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

WordKind script_take_branch(Str *line, uint64_t *from, uint64_t *to)
{
    const char *at = skip_spaces(line->ptr), *end = str_end(*line);
    if (at >= end)
        return WORD_END;
    at = scan_prefixed_hex(at, from);
    at = at && *at == '/' ? scan_prefixed_hex(at + 1, to) : NULL;
    if (!at || (at < end && *at != '/' && *at != ' '))
        return WORD_INVALID;
    const char *space = memchr(at, ' ', (size_t)(end - at));
    *line = str_between(space ? space : end, end);
    return WORD_BRANCH;
}
