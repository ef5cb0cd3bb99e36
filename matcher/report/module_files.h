/* Reads the modules that the user names: IR text, or bitcode through one of LLVM's tools. */
#ifndef MATCHER_REPORT_MODULE_FILES_H
#define MATCHER_REPORT_MODULE_FILES_H
#include "matcher/ir/reader.h"

bool module_file_is_bitcode(Str path);
/* Whether a file that was found in a folder is a module: .ll, .bc, or a .o that holds bitcode. */
bool module_file_is_wanted(Str path);

/* The commands that turn bitcode into text, each without its input, in the order to try them: those
 * that the user named, or else the llvm-dis and the clang in PATH, first by those names and then in
 * their newest version. */
typedef VEC(StrList) Disassemblers;
Disassemblers module_disassemblers(Arena *arena, Str llvm_dis, Str clang);

/* `path` may be "-" for text. An empty module is an error. Any thread may call it. */
bool module_file_read(Arena *arena, Str path, Disassemblers tools, IrDetail detail,
                      IrModule *module, Diag *diag);
#endif
