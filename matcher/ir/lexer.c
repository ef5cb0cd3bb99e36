#include "matcher/ir/lexer.h"

#include "base/buf.h"
#include "base/lanes.h"

/* clang-format off */
static const bool word_bytes[256] = {
    ['a' ... 'z'] = true, ['A' ... 'Z'] = true, ['0' ... '9'] = true,
    ['$'] = true, ['.'] = true, ['_'] = true, ['-'] = true, ['+'] = true, ['\\'] = true,
};
/* The bytes, apart from the space, that may start white space or a comment. */
static const bool gap_bytes[256] = {
    ['\t'] = true, ['\n'] = true, ['\r'] = true, [';'] = true, ['/'] = true,
};
/* clang-format on */

static bool is_word_byte(char byte)
{
    return word_bytes[(unsigned char)byte];
}

/* How many of the bytes, from the first on, are in `word_bytes`. */
static inline unsigned count_word_bytes(Lanes bytes)
{
    Lanes letters = ((bytes | 0x20) >= 'a') & ((bytes | 0x20) <= 'z');
    Lanes numerals = (bytes >= '-') & (bytes <= '9') & (bytes != '/');
    Lanes others = (bytes == '$') | (bytes == '_') | (bytes == '+') | (bytes == '\\');
    return (unsigned)__builtin_ctz(~lanes_mask(letters | numerals | others));
}

__attribute__((always_inline)) static inline const char *skip_word(const char *at, const char *end)
{
    unsigned count;
    do {
        count = count_word_bytes(lanes_load_before(at, end));
        at += count;
    } while (count == LANE_COUNT);
    return at;
}

const char *lexer_skip_comment(const char *at, const char *end)
{
    if (*at == ';')
        return lanes_find_either(at, end, '\n', '\r');
    if (*at == '/' && end - at > 1 && at[1] == '*') {
        const char *close = memmem(at + 2, (size_t)(end - at - 2), "*/", 2);
        at = close ? close + 2 : end;
    }
    return at;
}

__attribute__((always_inline)) static inline const char *skip_space(const char *at, const char *end,
                                                                    bool *passed_line_end)
{
    *passed_line_end = false;
    for (;;) {
        while (at < end && *at == ' ')
            at++;
        if (at == end || !gap_bytes[(unsigned char)*at])
            return at;
        const char *after = char_is_space(*at) ? at + 1 : lexer_skip_comment(at, end);
        if (after == at)
            return at;
        *passed_line_end |= *at == '\n' || *at == '\r';
        at = after;
    }
}

/* Returns the end of the word or string at `at`. */
static inline const char *skip_name(const char *at, const char *end, int *kind)
{
    if (at == end || *at != '"')
        return skip_word(at, end);
    const char *close = memchr(at + 1, '"', (size_t)(end - at - 1));
    if (!close)
        *kind = TOKEN_UNCLOSED;
    return close ? close + 1 : end;
}

/* A node's number may stand apart from the "!" that ends at `at`. */
__attribute__((noinline)) static const char *skip_detached_id(const char *at, const char *end,
                                                              int *kind)
{
    const char *next = skip_space(at, end, &(bool){0});
    if (next == end || !char_is_digit(*next))
        return at;
    *kind = TOKEN_NODE_ID;
    return skip_word(next, end);
}

/* Returns the end of the token that starts at `at`. */
static const char *classify(const char *at, const char *end, int *kind)
{
    if (is_word_byte(*at) || *at == '"') {
        *kind = *at == '"' ? TOKEN_STRING : TOKEN_WORD;
        at = skip_name(at, end, kind);
        if (at == end || *at != ':')
            return at;
        *kind = TOKEN_LABEL;
        return at + 1;
    }
    *kind = (unsigned char)*at++;
    if (at == end || (!is_word_byte(*at) && *at != '"'))
        return *kind == '!' ? skip_detached_id(at, end, kind) : at;
    if (*kind == '@' || *kind == '%') {
        *kind = *kind == '@' ? TOKEN_GLOBAL : TOKEN_LOCAL;
        return skip_name(at, end, kind);
    }
    if (*kind == '!' && *at != '"')
        *kind = char_is_digit(*at) ? TOKEN_NODE_ID : TOKEN_NODE_NAME;
    else if (*kind == '#' && *at != '"')
        *kind = char_is_digit(*at) ? TOKEN_GROUP_ID : TOKEN_RECORD;
    else
        return at;
    return skip_word(at, end);
}

void lexer_read(const char *at, const char *end, Token *token)
{
    bool starts_line;
    int kind = TOKEN_END;
    at = skip_space(at, end, &starts_line);
    const char *after = at < end ? classify(at, end, &kind) : at;
    *token = (Token){str_between(at, after), kind, starts_line};
}

static Str decode_escapes(Arena *arena, Str text)
{
    Buf out = buf_new(arena);
    for (size_t i = 0; i < text.len; i++) {
        char byte = text.ptr[i];
        uint64_t code;
        if (byte == '\\' && i + 1 < text.len && text.ptr[i + 1] == '\\') {
            i++;
        } else if (byte == '\\' && i + 2 < text.len &&
                   str_to_u64_radix(str_slice(text, i + 1, i + 3), 16, &code)) {
            byte = (char)code;
            i += 2;
        }
        buf_add_byte(&out, byte);
    }
    return buf_str(&out);
}

Str token_value(Arena *arena, const Token *token)
{
    Str text = str_skip(token->text, token->kind == TOKEN_STRING ? 0 : 1);
    if (str_consume(&text, STR("\"")))
        text = str_head(text, text.len - 1);
    return str_find_byte(text, '\\') == STR_NOT_FOUND ? text : decode_escapes(arena, text);
}
