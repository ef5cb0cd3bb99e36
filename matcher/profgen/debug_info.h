/* What a binary's DWARF says about its functions and source lines. A NULL `Dwarf` stands for a
 * binary without any. Whatever cannot be read is passed over, since symbols can stand in for it. */
#ifndef MATCHER_PROFGEN_DEBUG_INFO_H
#define MATCHER_PROFGEN_DEBUG_INFO_H
#include "matcher/profgen/warnings.h"

#include <elfutils/libdw.h>

/* One address range of a subprogram. The name lives as long as the `Dwarf`. */
typedef struct {
    Str name;
    uint64_t start, end;
} Subprogram;

typedef VEC(Subprogram) Subprograms;

/* In the file's order, with those of the .dwo files that it refers to. */
Subprograms debug_info_subprograms(Arena *arena, Dwarf *dwarf, Warnings warnings);

/* "file.c:12", "file.c" for code that has no one line, or else an empty slice. */
Str debug_info_source_line(Arena *arena, Dwarf *dwarf, uint64_t address);
#endif
