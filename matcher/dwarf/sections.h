/* The DWARF sections of an ELF file, uncompressed. */
#ifndef MATCHER_DWARF_SECTIONS_H
#define MATCHER_DWARF_SECTIONS_H
#include "base/str.h"

#include <libelf.h>

/* A section that the file lacks is empty. */
typedef struct {
    Str info, abbrev, str, str_offsets, line, line_str, addr, ranges, rnglists, cu_index;
} DwarfSections;

/* Maps a file and keeps no descriptor. Returns 0, an errno value, or ENOEXEC if it is not ELF. Call
 * `elf_end` whatever the result. */
int elf_file_open(Arena *arena, Str path, Elf **elf);

/* With `split`, takes the sections named *.dwo instead of the others. They live as long as `elf`
 * and `arena`. Returns false if one cannot be read or uncompressed. */
bool dwarf_sections_read(Arena *arena, Elf *elf, bool split, DwarfSections *sections);
#endif
