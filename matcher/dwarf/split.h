/* Finds the units that -gsplit-dwarf leaves outside the binary: in a package (.dwp), or in the .dwo
 * or object file that the skeleton unit names. */
#ifndef MATCHER_DWARF_SPLIT_H
#define MATCHER_DWARF_SPLIT_H
#include "matcher/dwarf/unit.h"

/* A zeroed one has no package. */
typedef struct {
    DwarfSections package;
    VEC(Elf *) opened;
    StrList paths; /* Of the files that were read. */
} SplitFiles;

/* Returns 0, an errno value, or ENOEXEC if the file is no package. */
int split_open_package(Arena *arena, SplitFiles *files, Str path);

/* NULL if no file has a unit with the skeleton's ID. After the package and the path that the
 * skeleton gives, tries that path and then its last part in `folder`, for a build that was moved.
 */
DwarfUnit *split_find_unit(SplitFiles *files, DwarfUnit *skeleton, Str folder);

/* Ends the life of all that was read from the files. */
void split_close(SplitFiles *files);
#endif
