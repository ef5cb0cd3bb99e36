/* Reads debug locations and scopes from the indexed metadata, each node once. */
#ifndef MATCHER_IR_DEBUGINFO_H
#define MATCHER_IR_DEBUGINFO_H
#include "matcher/ir/parser.h"

enum { IR_MAX_INLINE_FRAMES = 10000 };

/* Gives the functions their subprograms and the calls their locations. */
bool debuginfo_resolve(Parser *parser);

/* Fills the module's `inlinings`, from all its numbered locations. */
bool debuginfo_find_inlinings(Parser *parser);
#endif
