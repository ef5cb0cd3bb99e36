/* The blocks and instructions of a function. Calls are read in full; of any other instruction,
 * only the opcode and the globals that it mentions. */
#ifndef MATCHER_IR_BODY_H
#define MATCHER_IR_BODY_H
#include "matcher/ir/parser.h"

/* Reads from the opening brace to the closing one. */
bool body_read(Parser *parser, IrFunction *function);
#endif
