/* Keeps the files of a failed attempt that another attempt is about to overwrite. */
#ifndef HARNESS_EXEC_FAILED_FILES_H
#define HARNESS_EXEC_FAILED_FILES_H
#include "harness/exec/attempt.h"

/* Copies %t, and all whose name starts with it, into a folder beside them, in place of an earlier
 * copy. Returns a line that says where they are or why not; empty if there are none. */
Str failed_files_keep(Arena *arena, const Attempt *attempt);
void failed_files_drop(Arena *arena, const Attempt *attempt);
#endif
