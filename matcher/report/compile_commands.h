/* Reads compile_commands.json, the list of a build's compiler commands that CMake, Meson, Bear and
 * others write. */
#ifndef MATCHER_REPORT_COMPILE_COMMANDS_H
#define MATCHER_REPORT_COMPILE_COMMANDS_H
#include "base/diag.h"

typedef struct {
    Str folder, file; /* Both absolute. */
    StrList words;    /* From the compiler's name on, with response files expanded. */
} CompileCommand;
typedef VEC(CompileCommand) CompileCommands;

/* `build` is the file, or the folder that holds it. */
Str compile_commands_path(Arena *arena, Str build);

/* Gives the commands that compile C, C++ or Objective-C to code. It is an error if there are none.
 */
bool compile_commands_read(Arena *arena, Str path, CompileCommands *commands, Diag *diag);
#endif
