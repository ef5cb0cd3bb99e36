/* Builds a file of the source tree into the program, so that an installed copy needs no other. */
#ifndef BASE_EMBED_H
#define BASE_EMBED_H
#include "base/str.h"

/* Defines `static Str name(void)`. The path is from the project's root. Write the call on one line
 * from the first column, where the Makefile finds it. The bytes are followed by a NUL. */
#define EMBED_FILE(name, path)                                                       \
    __asm__(".pushsection .rodata\n"                                                 \
            ".globl " #name "_start, " #name "_end\n"                                \
            ".hidden " #name "_start, " #name "_end\n" #name "_start:\n"             \
            ".incbin \"" path "\"\n" #name "_end:\n"                                 \
            ".byte 0\n"                                                              \
            ".popsection\n");                                                        \
    extern const char name##_start[], name##_end[];                                  \
    static Str name(void)                                                            \
    {                                                                                \
        return (Str){name##_start, (uintptr_t)name##_end - (uintptr_t)name##_start}; \
    }
#endif
