/* Finds the file that the kernel opens, with no system call to show for it, to run a program. */
#ifndef HARNESS_CACHE_INTERPRETER_H
#define HARNESS_CACHE_INTERPRETER_H
#include "base/str.h"

/* Gives the name on a script's '#!' line or an ELF program's loader, as written; a static program
 * has none. Returns false for any other file, which binfmt_misc may hand to who knows what. */
bool interpreter_find(Arena *arena, const char *program, Str *interpreter);
#endif
