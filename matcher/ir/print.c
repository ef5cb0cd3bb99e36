#include "matcher/ir/lexer.h"
#include "matcher/ir/reader.h"

/* Replaces the space and comments between two tokens by at most one empty line and the
 * indentation of the second token. */
static void add_gap(Buf *out, Str gap, bool is_first)
{
    size_t last_break = str_find_last_byte(gap, '\n');
    if (last_break != STR_NOT_FOUND && !is_first) {
        bool has_empty_line = str_contains(gap, STR("\n\n")) || str_contains(gap, STR("\n\r\n"));
        buf_add(out, has_empty_line ? STR("\n\n") : STR("\n"));
    }
    Str indentation = str_skip(gap, last_break + 1);
    if (str_trim(indentation).len == 0)
        buf_add(out, indentation);
    else
        buf_add_byte(out, str_find_byte(indentation, '\r') == STR_NOT_FOUND ? ' ' : '\n');
}

void ir_module_print(const IrModule *module, Buf *out)
{
    const char *start = module->source.text.ptr, *end = str_end(module->source.text), *at = start;
    Token token;
    for (lexer_read(at, end, &token); token.kind != TOKEN_END; lexer_read(at, end, &token)) {
        if (token.text.ptr > at)
            add_gap(out, str_between(at, token.text.ptr), at == start);
        buf_add(out, token.text);
        at = str_end(token.text);
    }
    if (at > start)
        buf_add_byte(out, '\n');
}
