/* What the kernel would make of a file that it is asked to run. */
#ifndef HARNESS_OS_PROGRAM_FILE_H
#define HARNESS_OS_PROGRAM_FILE_H
#include "base/str.h"

typedef enum {
    PROGRAM_UNREADABLE,
    PROGRAM_UNKNOWN, /* binfmt_misc may hand it to any interpreter. */
    PROGRAM_SCRIPT,
    PROGRAM_FOREIGN, /* ELF, for another machine. */
    PROGRAM_NATIVE,
} ProgramKind;

typedef struct {
    ProgramKind kind;
    Str interpreter; /* On the '#!' line, or the ELF loader, as written. A static program has none.
                      */
    Str names; /* If asked for: of its sections, libraries and shared symbols, separated by NULs. */
} ProgramFile;

ProgramFile program_file_read(Arena *arena, Str path, bool wants_names);
/* Whether it is set-id or has capabilities. */
bool program_file_gains_privileges(const char *path);
#endif
