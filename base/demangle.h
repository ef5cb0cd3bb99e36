/* Symbols as the source spells them. */
#ifndef BASE_DEMANGLE_H
#define BASE_DEMANGLE_H
#include "base/str.h"

/* The symbol itself if it is no Itanium C++ mangling, or one too intricate to be worth reading. */
Str demangle_symbol(Arena *arena, Str symbol);
Str demangle_without_parameters(Arena *arena, Str symbol);

/* The name without what its outermost brackets hold: "std::vector<...>::resize(...)". */
Str demangle_outline(Arena *arena, Str name);
#endif
