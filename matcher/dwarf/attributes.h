/* The strings and addresses that attributes stand for, most of which lie in other sections. */
#ifndef MATCHER_DWARF_ATTRIBUTES_H
#define MATCHER_DWARF_ATTRIBUTES_H
#include "matcher/dwarf/unit.h"

typedef struct {
    uint64_t start, end; /* The end is excluded. */
} AddressRange;

typedef VEC(AddressRange) AddressRanges;

/* Empty if the value is no string of this file. */
Str dwarf_value_text(const DwarfUnit *unit, DwarfValue value);

static inline Str dwarf_text(const DwarfUnit *unit, const DwarfEntry *entry,
                             DwarfAttribute attribute)
{
    return dwarf_has(entry, attribute) ? dwarf_value_text(unit, entry->values[attribute])
                                       : (Str){0};
}

/* Replaces the contents of `ranges`, which grow in the file's arena, by the entry's code. */
void dwarf_code_ranges(const DwarfUnit *unit, const DwarfEntry *entry, AddressRanges *ranges);
#endif
