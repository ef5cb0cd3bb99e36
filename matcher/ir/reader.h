/* Reads LLVM IR text as clang 14 to 22 write it. Checks the structure and all that matching
 * reads, but is no verifier. Keeps no state, so threads may read modules side by side. */
#ifndef MATCHER_IR_READER_H
#define MATCHER_IR_READER_H
#include "matcher/ir/module.h"

/* Each level reads more than the one before it; IrModule says what. */
typedef enum { IR_READ_CALLS, IR_READ_INLININGS, IR_READ_INSTRUCTIONS } IrDetail;

/* The module lives in `arena` and borrows the source's text. As in LLVM, debug information of a
 * version other than 3 is dropped, with a warning in `diag`. */
bool ir_module_parse(Arena *arena, const Source *source, IrDetail detail, IrModule *module,
                     Diag *diag);

/* The same for a file, or standard input if `path` is "-". Whether or not this succeeds, the
 * text stays in memory until `ir_module_release`. */
bool ir_module_read(Arena *arena, Str path, IrDetail detail, IrModule *module, Diag *diag);
void ir_module_release(IrModule *module);

/* Adds the module's text without comments, which could otherwise satisfy a test's own checks. */
void ir_module_print(const IrModule *module, Buf *out);
#endif
