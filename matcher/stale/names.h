/* The names by which a profile may know a function of the IR. */
#ifndef MATCHER_STALE_NAMES_H
#define MATCHER_STALE_NAMES_H
#include "matcher/ir/module.h"
#include "matcher/ir/suffix.h"

/* The symbol without the suffixes that compilers add: those of `suffix_trim`, and before them the
 * ".cfi" that control-flow integrity gives a body. Profiles know a callee by this name. */
Str name_selected(Str symbol, bool keep_unique);

/* Cut as the function's own suffix elision policy says. Its profile goes by this name. */
Str name_own(const IrFunction *function, bool keep_unique);

/* An Itanium-mangled function's name without scope, template arguments, ABI tags or parameters.
 * Empty for any other symbol, and for one with a suffix. */
Str name_base(Arena *arena, Str symbol);
/* The same, but keeps all that precedes the parameters. */
Str name_qualified(Arena *arena, Str symbol);
#endif
