/* The functions that a binary's DWARF describes, and the calls that were inlined into them.
 *
 * This folder reads DWARF itself because the libdw of Debian 12 cannot read packages, zstd sections
 * or -gsplit-dwarf=single, and does not find .dwo files under a relative compilation folder. */
#ifndef MATCHER_DWARF_SUBPROGRAMS_H
#define MATCHER_DWARF_SUBPROGRAMS_H
#include "matcher/dwarf/attributes.h"
#include "matcher/dwarf/split.h"

/* One address range of a function. The linker leaves those that it discards at address 0. */
typedef struct {
    Str name; /* The linkage name, if there is one. */
    uint64_t start, end;
    const DwarfUnit *unit;
    uint64_t entry; /* Its offset in the unit. */
} Subprogram;

typedef VEC(Subprogram) Subprograms;

/* It starts zeroed, or with a package in `split`, and must not move once it is read. */
typedef struct {
    SplitFiles split;
    Subprograms subprograms; /* In the binary's order, and then those of the split units. */
    StrList missing;         /* The names of the split units that were not found. */
    /* A section that could not be read, or NULL. Asking for scopes and lines can still set it. */
    const char *damaged;
} DebugInfo;

/* `path` is that of `elf`. Call `split_close` once no name is in use. */
void debug_info_read(Arena *arena, Elf *elf, Str path, DebugInfo *info);

enum { DWARF_MAX_INLINE_DEPTH = 1024 };

/* A function's own code, or that of one inlined call. */
typedef struct DwarfScope DwarfScope;
struct DwarfScope {
    const DwarfScope *caller; /* NULL for the function itself. */
    Str name;
    uint32_t depth; /* The number of callers. */
    uint32_t first_line;
    uint32_t call_line, call_discriminator; /* In the caller. */
};

typedef struct {
    AddressRange range;
    const DwarfScope *scope;
} ScopeRange;

typedef VEC(ScopeRange) ScopeRanges;

/* The code of the whole function and of its inlined calls, callers first. The scopes live in the
 * file's arena. Inlining past the limit counts as damage. */
ScopeRanges subprogram_scopes(Arena *arena, const Subprogram *subprogram);
#endif
