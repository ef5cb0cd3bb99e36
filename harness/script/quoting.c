#include "harness/script/quoting.h"

#include "base/buf.h"
#include "harness/script/quote_scanner.h"

/* U+FDD0, a code point that Unicode keeps for a program's own use, precedes a marked byte. */
#define BYTE_MARK "\xEF\xB7\x90"
#define SPECIAL_IN_BOTH " \t\n\r'\"\\|&;<>*?"
#define SPECIAL_IN_BASH "$`()"

Str quoting_mark(Arena *arena, Str path)
{
    Buf out = buf_new(arena);
    buf_reserve(&out, path.len);
    for (size_t i = 0; i < path.len; i++) {
        char c = path.ptr[i];
        if (!char_is_alnum(c) && char_is_in(c, SPECIAL_IN_BOTH SPECIAL_IN_BASH))
            buf_add(&out, STR(BYTE_MARK));
        if (c == '%')
            buf_add(&out, STR(PERCENT_MARK));
        else
            buf_add_byte(&out, c);
    }
    return buf_str(&out);
}

/* `quote` is the one that is open, or NUL. */
static void add_quoted(Buf *out, char c, char quote, bool for_bash)
{
    bool is_special = for_bash || char_is_in(c, SPECIAL_IN_BOTH);
    if (c == '\'' && quote != '"')
        buf_add_c(out, quote ? "'\"'\"'" : "\"'\"");
    else if (is_special && !quote)
        buf_printf(out, "'%c'", c);
    else if (is_special && quote == '"' && char_is_in(c, "\"\\$`"))
        buf_printf(out, "\\%c", c);
    else
        buf_add_byte(out, c);
}

static Str quote_marked(Arena *arena, Str line, bool for_bash)
{
    Buf out = buf_new(arena);
    for (QuoteScanner s = {0}; line.len > 0; line = str_skip(line, 1)) {
        s.rest = str_head(line, str_find(line, STR(BYTE_MARK)));
        line = str_skip(line, s.rest.len + strlen(BYTE_MARK));
        buf_add(&out, s.rest);
        while (quote_scanner_next(&s))
            continue;
        if (line.len > 0)
            add_quoted(&out, line.ptr[0], s.quote, for_bash);
    }
    return buf_str(&out);
}

Str quoting_resolve(Arena *arena, Str line, bool for_bash)
{
    if (str_contains(line, STR(BYTE_MARK)))
        line = quote_marked(arena, line, for_bash);
    return str_replace(arena, line, STR(PERCENT_MARK), STR("%"));
}
