/* Any bytes as DWARF, each section after a byte that gives its length in fours. Every entry is then
 * read as if it were a function, with its inlined calls and lines. */
#include "matcher/dwarf/line_table.h"
#include "matcher/dwarf/subprograms.h"

static void read_as_subprogram(Arena *arena, const DwarfUnit *unit, const DwarfEntry *entry)
{
    ScopeRanges scopes =
        subprogram_scopes(arena, &(Subprogram){.unit = unit, .entry = entry->offset});
    vec_each (part, &scopes) {
        const LineRow *row = dwarf_line_at(unit, part->range.start);
        if (row)
            dwarf_line_file(unit, row);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    const char *damaged = NULL;
    DwarfFile file = {.arena = &arena, .damaged = &damaged};
    DwarfSections *all = &file.sections;
    Str *sections[] = {&all->abbrev, &all->info,   &all->line,     &all->str,     &all->str_offsets,
                       &all->addr,   &all->ranges, &all->rnglists, &all->line_str};
    ByteCursor input = bytes_cursor((Str){(const char *)data, size});
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        *sections[i] = str_copy(&arena, bytes_take(&input, (uint64_t)bytes_take_u8(&input) * 4));
    dwarf_read_units(&file);
    vec_each (unit, &file.units) {
        DwarfEntry entry = {0};
        for (ByteCursor cursor = dwarf_entries_from(*unit, (*unit)->root.offset);
             dwarf_take_entry(*unit, &cursor, &entry);) {
            if (entry.tag != 0)
                read_as_subprogram(&arena, *unit, &entry);
        }
    }
    arena_free(&arena);
    return 0;
}
