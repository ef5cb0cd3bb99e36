/* Spells types in one way, so that equal types are equal text. Typed pointers become opaque, as
 * they do when LLVM 22 reads them. */
#ifndef MATCHER_IR_TYPES_H
#define MATCHER_IR_TYPES_H
#include "matcher/ir/parser.h"

bool types_at_start(const Parser *parser);

/* Passes the keywords and attributes that come before a type. */
bool types_skip_prefix(Parser *parser);

/* Reads a type and adds it to `parser->type`. `is_function` may be NULL. */
bool types_read(Parser *parser, bool *is_function);

/* Reads a parenthesised list of parameters or arguments and adds their types. The constants among
 * them go to `constants`, which may be NULL. */
bool types_read_parameters(Parser *parser, IrConstants *constants);

/* A lasting copy of `parser->type`. Equal types have the same `ptr`. */
Str types_intern(Parser *parser);
#endif
