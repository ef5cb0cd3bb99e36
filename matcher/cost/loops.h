/* The natural loops of a function. */
#ifndef MATCHER_COST_LOOPS_H
#define MATCHER_COST_LOOPS_H
#include "matcher/ir/code.h"

/* The first block of each loop that lies in no other. */
IrBlocks loops_outermost(Arena *arena, const IrBody *body);
#endif
