/* The source line of each address, from a unit's part of .debug_line. A unit's table is read when
 * it is first asked, into its file's arena. */
#ifndef MATCHER_DWARF_LINE_TABLE_H
#define MATCHER_DWARF_LINE_TABLE_H
#include "matcher/dwarf/unit.h"

/* It holds from its address up to that of the next row. */
typedef struct {
    uint64_t address;
    uint32_t line, discriminator, file;
} LineRow;

/* NULL if the table does not cover the address. */
const LineRow *dwarf_line_at(const DwarfUnit *unit, uint64_t address);

/* The name of a row's file as the table has it, perhaps with folders; may be empty. */
Str dwarf_line_file(const DwarfUnit *unit, const LineRow *row);
#endif
