/* A package's .debug_cu_index is a hash table of units, and where each has its part of a section:
 *
 *   u32 version, columns, units, slots
 *   u64 ID for each slot; u32 row, from 1, for each slot
 *   u32 section for each column; a row of u32 offsets for each unit; the same of sizes
 */
#include "matcher/dwarf/split.h"

#include "base/path.h"
#include "matcher/dwarf/attributes.h"

#include <dwarf.h>
#include <errno.h>

typedef struct {
    uint32_t version, columns, units, slots;
    Str ids, rows, sections, offsets, sizes;
} PackageIndex;

static bool parse_index(Str bytes, PackageIndex *index)
{
    ByteCursor cursor = bytes_cursor(bytes);
    index->version = bytes_take_u32(&cursor);
    index->columns = bytes_take_u32(&cursor);
    index->units = bytes_take_u32(&cursor);
    index->slots = bytes_take_u32(&cursor);
    index->ids = bytes_take(&cursor, index->slots * sizeof(uint64_t));
    index->rows = bytes_take(&cursor, index->slots * sizeof(uint32_t));
    index->sections = bytes_take(&cursor, index->columns * sizeof(uint32_t));
    index->offsets = bytes_take(&cursor, index->units * index->sections.len);
    index->sizes = bytes_take(&cursor, index->offsets.len);
    return cursor.fault == BYTES_OK;
}

static uint64_t cell(Str table, uint64_t position, size_t width)
{
    ByteCursor cursor = bytes_cursor(str_skip(table, position * width));
    return bytes_take_fixed(&cursor, width);
}

/* 0 if the package has no such unit. */
static uint64_t row_of(const PackageIndex *index, uint64_t id)
{
    for (uint64_t tries = 0, slot = id; tries < index->slots; tries++, slot += id >> 32 | 1) {
        slot &= index->slots - 1;
        uint64_t row = cell(index->rows, slot, sizeof(uint32_t));
        if (row == 0 || cell(index->ids, slot, sizeof(uint64_t)) == id)
            return row;
    }
    return 0;
}

/* The other sections are shared, or of no use here. */
static Str *divided_section(DwarfSections *sections, const PackageIndex *index, uint64_t column)
{
    switch (cell(index->sections, column, sizeof(uint32_t))) {
    case DW_SECT_INFO:
        return &sections->info;
    case DW_SECT_ABBREV:
        return &sections->abbrev;
    case DW_SECT_STR_OFFSETS:
        return &sections->str_offsets;
    case DW_SECT_RNGLISTS:
        return index->version >= 5 ? &sections->rnglists : NULL;
    default:
        return NULL;
    }
}

static DwarfUnit *unit_among(DwarfSections sections, DwarfUnit *skeleton)
{
    DwarfFile *file = NEW(skeleton->file->arena, DwarfFile);
    *file = (DwarfFile){skeleton->file->arena, sections, skeleton->file->damaged};
    dwarf_read_units(file);
    DwarfUnit *found = NULL;
    vec_each (unit, &file->units) {
        (*unit)->linked = skeleton;
        if ((*unit)->split_id == skeleton->split_id)
            found = *unit;
    }
    return found;
}

static DwarfUnit *unit_in_package(DwarfSections sections, DwarfUnit *skeleton)
{
    PackageIndex index;
    uint64_t row = parse_index(sections.cu_index, &index) ? row_of(&index, skeleton->split_id) : 0;
    if (row == 0)
        return NULL;
    for (uint64_t column = 0; column < index.columns; column++) {
        Str *section = divided_section(&sections, &index, column);
        uint64_t position = (row - 1) * index.columns + column;
        if (section)
            *section = str_head(str_skip(*section, cell(index.offsets, position, sizeof(uint32_t))),
                                cell(index.sizes, position, sizeof(uint32_t)));
    }
    return unit_among(sections, skeleton);
}

static int open_sections(Arena *arena, SplitFiles *files, Str path, DwarfSections *sections)
{
    Elf *elf;
    int error = elf_file_open(arena, path, &elf);
    vec_push(arena, &files->opened, elf);
    if (!error)
        vec_push(arena, &files->paths, path);
    return error || dwarf_sections_read(arena, elf, true, sections) ? error : ENOEXEC;
}

int split_open_package(Arena *arena, SplitFiles *files, Str path)
{
    int error = open_sections(arena, files, path, &files->package);
    return error || parse_index(files->package.cu_index, &(PackageIndex){0}) ? error : ENOEXEC;
}

DwarfUnit *split_find_unit(SplitFiles *files, DwarfUnit *skeleton, Str folder)
{
    Arena *arena = skeleton->file->arena;
    Str name = dwarf_text(skeleton, &skeleton->root, ATTRIBUTE_SPLIT_NAME);
    Str paths[] = {path_join(arena, dwarf_text(skeleton, &skeleton->root, ATTRIBUTE_FOLDER), name),
                   path_join(arena, folder, name), path_join(arena, folder, path_name(name))};
    DwarfUnit *unit = unit_in_package(files->package, skeleton);
    for (size_t i = 0; !unit && i < COUNT_OF(paths); i++) {
        DwarfSections sections;
        if (open_sections(arena, files, paths[i], &sections) == 0)
            unit = unit_among(sections, skeleton);
    }
    return unit;
}

void split_close(SplitFiles *files)
{
    vec_each (elf, &files->opened)
        elf_end(*elf);
    *files = (SplitFiles){0};
}
