/* Reads the parts of a module's code when they are first asked for, from the text that the module
 * still holds. A function that gives NULL for malformed text has reported it to the code's Diag. */
#ifndef MATCHER_IR_CODE_READER_H
#define MATCHER_IR_CODE_READER_H
#include "matcher/ir/code.h"

/* Reads nothing yet. `default_layout` serves a module that names no data layout. */
IrCode *ir_code_new(Arena *arena, const IrModule *module, Str default_layout, Diag *diag);

IrGlobal *ir_code_global(IrCode *code, const IrConstant *constant);

/* An intrinsic that the module need not mention. */
IrGlobal *ir_code_intrinsic(IrCode *code, Str name);

/* The function must be a definition. */
IrBody *ir_code_body(IrCode *code, IrGlobal *function);

/* What the variable holds at all times, or NULL if that is not certain. */
IrValue *ir_code_initializer(IrCode *code, IrGlobal *variable);
#endif
