#include "matcher/report/demangle.h"

#include "base/buf.h"

#include <libiberty/demangle.h>

/* Each back-reference can double a name's length, and the demangler cannot be stopped. */
enum { MOST_BACK_REFERENCES = 32 };

static bool is_reference_digit(char byte)
{
    return char_is_digit(byte) || (byte >= 'A' && byte <= 'Z');
}

/* They read S_, S1A_, T_ or T0_. Parts of identifiers may be taken for more. */
static size_t count_back_references(Str symbol)
{
    size_t count = 0;
    bool is_open = false;
    for (size_t i = 0; i < symbol.len; i++) {
        char byte = symbol.ptr[i];
        count += is_open && byte == '_';
        is_open = byte == 'S' || byte == 'T' || (is_open && is_reference_digit(byte));
    }
    return count;
}

static void add_piece(const char *piece, size_t length, void *out)
{
    buf_add(out, (Str){piece, length});
}

Str demangle_symbol(Arena *arena, Str symbol)
{
    if (!str_starts_with(symbol, STR("_Z")) || count_back_references(symbol) > MOST_BACK_REFERENCES)
        return symbol;
    Buf name = buf_new(arena);
    return cplus_demangle_v3_callback(str_c(arena, symbol), DMGL_PARAMS, add_piece, &name)
               ? buf_str(&name)
               : symbol;
}
