#include "base/demangle.h"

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

static Str demangle(Arena *arena, Str symbol, int options)
{
    if (!str_starts_with(symbol, STR("_Z")) || count_back_references(symbol) > MOST_BACK_REFERENCES)
        return symbol;
    Buf name = buf_new(arena);
    return cplus_demangle_v3_callback(str_c(arena, symbol), options, add_piece, &name)
               ? buf_str(&name)
               : symbol;
}

Str demangle_symbol(Arena *arena, Str symbol)
{
    return demangle(arena, symbol, DMGL_PARAMS);
}

Str demangle_without_parameters(Arena *arena, Str symbol)
{
    return demangle(arena, symbol, DMGL_NO_OPTS);
}

/* Their names hold brackets that are none. */
static size_t length_of_operator(Str text)
{
    static const Str prefix = {"operator", sizeof "operator" - 1};
    size_t length = prefix.len;
    if (!str_starts_with(text, prefix))
        return 0;
    while (length < text.len && char_is_in(text.ptr[length], "<>=-*"))
        length++;
    return length;
}

Str demangle_outline(Arena *arena, Str name)
{
    Buf outline = buf_new(arena);
    name = str_replace(arena, name, STR("(anonymous namespace)::"), STR(""));
    for (size_t depth = 0; name.len > 0;) {
        Str piece = str_head(name, MAX_OF(length_of_operator(name), 1));
        name = str_skip(name, piece.len);
        bool opens = char_is_in(*piece.ptr, "<(");
        depth -= depth > 0 && char_is_in(*piece.ptr, ">)");
        if (depth == 0)
            buf_add(&outline, piece);
        if (depth == 0 && opens && name.len > 0 && !char_is_in(*name.ptr, ">)"))
            buf_add_c(&outline, "...");
        depth += opens;
    }
    return buf_str(&outline);
}
