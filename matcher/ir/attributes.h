/* The attributes of functions, calls and parameters. */
#ifndef MATCHER_IR_ATTRIBUTES_H
#define MATCHER_IR_ATTRIBUTES_H
#include "matcher/ir/parser.h"

/* Reads one attribute with its value, or skips a token that is none. `attributes` may be NULL. */
bool attribute_read(Parser *parser, IrAttributes *attributes);

/* Whether LLVM 22 allows this word after a function's parameters. */
bool attribute_is_known(Str word);
#endif
