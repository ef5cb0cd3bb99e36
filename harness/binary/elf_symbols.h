/* The part of `elf_file_open` that reads symbols and relocations. */
#ifndef HARNESS_BINARY_ELF_SYMBOLS_H
#define HARNESS_BINARY_ELF_SYMBOLS_H
#include "harness/binary/elf_file.h"

#define ELF_IS_DAMAGED "it is not a well-formed ELF file"

/* The file has its sections. Returns NULL, or why it cannot be understood. */
const char *elf_symbols_read(Arena *arena, ElfFile *file);
#endif
