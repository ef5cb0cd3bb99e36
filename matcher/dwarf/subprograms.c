#include "matcher/dwarf/subprograms.h"

#include "base/path.h"

#include <dwarf.h>

/* Compilers need two: from an instance to its function, and from that to its declaration. */
enum { MOST_ORIGINS = 8 };

/* The name and the first line, each from the nearest entry that has it. */
static DwarfScope identify(const DwarfUnit *unit, DwarfEntry entry)
{
    DwarfScope scope = {0};
    Str plain_name = {0};
    int origins = 0;
    do {
        if (scope.name.len == 0)
            scope.name = dwarf_text(unit, &entry, ATTRIBUTE_LINKAGE_NAME);
        if (plain_name.len == 0)
            plain_name = dwarf_text(unit, &entry, ATTRIBUTE_NAME);
        if (scope.first_line == 0)
            scope.first_line = (uint32_t)dwarf_number(&entry, ATTRIBUTE_FIRST_LINE);
    } while (origins++ < MOST_ORIGINS && dwarf_go_to_origin(&unit, &entry));
    if (scope.name.len == 0)
        scope.name = plain_name;
    return scope;
}

static void add_subprograms(Arena *arena, const DwarfUnit *unit, Subprograms *found)
{
    AddressRanges ranges = {0};
    DwarfEntry entry = {0};
    for (ByteCursor cursor = dwarf_entries_from(unit, unit->root.offset);
         dwarf_take_entry(unit, &cursor, &entry);) {
        if (entry.tag != DW_TAG_subprogram)
            continue;
        dwarf_code_ranges(unit, &entry, &ranges);
        Str name = ranges.len > 0 ? identify(unit, entry).name : (Str){0};
        for (size_t i = 0; name.len > 0 && i < ranges.len; i++)
            vec_push(
                arena, found,
                (Subprogram){name, ranges.items[i].start, ranges.items[i].end, unit, entry.offset});
    }
}

void debug_info_read(Arena *arena, Elf *elf, Str path, DebugInfo *info)
{
    DwarfFile *file = NEW(arena, DwarfFile);
    *file = (DwarfFile){.arena = arena, .damaged = &info->damaged};
    if (!dwarf_sections_read(arena, elf, false, &file->sections))
        info->damaged = "a compressed section";
    dwarf_read_units(file);
    vec_each (unit, &file->units)
        add_subprograms(arena, *unit, &info->subprograms);
    vec_each (unit, &file->units) {
        if ((*unit)->split_id == 0)
            continue;
        const DwarfUnit *split = split_find_unit(&info->split, *unit, path_folder(path));
        if (split)
            add_subprograms(arena, split, &info->subprograms);
        else
            vec_push(arena, &info->missing,
                     dwarf_text(*unit, &(*unit)->root, ATTRIBUTE_SPLIT_NAME));
    }
}

typedef struct {
    Arena *arena;
    const DwarfUnit *unit;
    AddressRanges code;
    ScopeRanges found;
} ScopeReader;

static const DwarfScope *add_scope(ScopeReader *reader, const DwarfEntry *entry,
                                   const DwarfScope *caller)
{
    if (caller && caller->depth == DWARF_MAX_INLINE_DEPTH) {
        *reader->unit->file->damaged = "calls that are inlined more than 1024 deep";
        return NULL;
    }
    DwarfScope *scope = NEW(reader->unit->file->arena, DwarfScope);
    *scope = identify(reader->unit, *entry);
    scope->caller = caller;
    scope->depth = caller ? caller->depth + 1 : 0;
    scope->call_line = (uint32_t)dwarf_number(entry, ATTRIBUTE_CALL_LINE);
    scope->call_discriminator = (uint32_t)dwarf_number(entry, ATTRIBUTE_CALL_DISCRIMINATOR);
    dwarf_code_ranges(reader->unit, entry, &reader->code);
    vec_each (range, &reader->code)
        vec_push(reader->arena, &reader->found, (ScopeRange){*range, scope});
    return scope;
}

/* The scope of an entry's children. It is NULL within a nested function, which stands alone. */
static const DwarfScope *scope_within(ScopeReader *reader, const DwarfEntry *entry,
                                      const DwarfScope *around)
{
    if (!around || entry->tag == DW_TAG_subprogram)
        return NULL;
    return entry->tag == DW_TAG_inlined_subroutine ? add_scope(reader, entry, around) : around;
}

ScopeRanges subprogram_scopes(Arena *arena, const Subprogram *subprogram)
{
    ScopeReader reader = {arena, subprogram->unit};
    VEC(const DwarfScope *) open = {0}; /* For each entry whose children are being read. */
    DwarfEntry entry = {0};
    ByteCursor cursor = dwarf_entries_from(reader.unit, subprogram->entry);
    if (!dwarf_take_entry(reader.unit, &cursor, &entry))
        return reader.found;
    const DwarfScope *function = add_scope(&reader, &entry, NULL);
    if (entry.has_children)
        vec_push(arena, &open, function);
    while (open.len > 0 && dwarf_take_entry(reader.unit, &cursor, &entry)) {
        const DwarfScope *scope = scope_within(&reader, &entry, *vec_last(&open));
        if (entry.has_children)
            vec_push(arena, &open, scope);
        else if (entry.tag == 0)
            open.len--;
    }
    return reader.found;
}
