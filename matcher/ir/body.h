/* The blocks and instructions of a function. Calls are read in full; of any other instruction,
 * only the opcode and the globals that it mentions. */
#ifndef MATCHER_IR_BODY_H
#define MATCHER_IR_BODY_H
#include "matcher/ir/parser.h"

/* Reads from the opening brace to the closing one. */
bool body_read(Parser *parser, IrFunction *function);

/* Whether the next token cannot belong to the instruction before it. Line ends mean nothing. */
bool body_at_boundary(const Parser *parser);

/* Skips a "tail" or the like, and gives the opcode that is next, which it leaves unread. Reports
 * anything else, and gives NULL. */
const Opcode *body_read_opcode(Parser *parser);

/* A debug record, or a "uselistorder", is no instruction. */
bool body_at_annotation(const Parser *parser);
bool body_skip_annotation(Parser *parser);

/* Skips a callee that starts with "asm". */
bool body_skip_assembly(Parser *parser);

/* `callee` is a token as written. */
bool body_names_intrinsic(Str callee);
#endif
