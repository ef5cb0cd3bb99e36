/* DWARF's compilation units and their entries, with only the attributes that place code in the
 * source. What cannot be read comes back empty, and marks its file as damaged. */
#ifndef MATCHER_DWARF_UNIT_H
#define MATCHER_DWARF_UNIT_H
#include "base/map.h"
#include "matcher/dwarf/forms.h"
#include "matcher/dwarf/sections.h"

typedef enum {
    ATTRIBUTE_NAME,
    ATTRIBUTE_LINKAGE_NAME,
    ATTRIBUTE_ORIGIN, /* The entry that this one is an instance or the definition of. */
    ATTRIBUTE_FIRST_LINE,
    ATTRIBUTE_CALL_LINE,
    ATTRIBUTE_CALL_DISCRIMINATOR,
    ATTRIBUTE_LOW_PC,
    ATTRIBUTE_HIGH_PC,
    ATTRIBUTE_RANGES,
    /* The rest are of a unit's root. */
    ATTRIBUTE_LINE_TABLE,
    ATTRIBUTE_FOLDER,
    ATTRIBUTE_PRODUCER,
    ATTRIBUTE_SPLIT_NAME,
    ATTRIBUTE_SPLIT_ID,
    ATTRIBUTE_STRINGS_BASE,
    ATTRIBUTE_ADDRESSES_BASE,
    ATTRIBUTE_RANGES_BASE,
    ATTRIBUTE_COUNT,
} DwarfAttribute;

typedef struct {
    uint64_t offset; /* In its unit. */
    uint64_t tag;    /* 0 for the mark that ends a list of children. */
    bool has_children;
    uint32_t present; /* A bit for each attribute. The other values are left as they were. */
    DwarfValue values[ATTRIBUTE_COUNT];
} DwarfEntry;

typedef struct DwarfUnit DwarfUnit;
typedef struct Abbreviations Abbreviations;
typedef struct LineTable LineTable;

/* A binary, a .dwo file, or one unit's share of a package. Set the first three fields. */
typedef struct {
    Arena *arena;
    DwarfSections sections;
    const char **damaged;   /* Receives the name of a section that could not be read. */
    VEC(DwarfUnit *) units; /* By offset, without those of types. */
    IdMap abbreviations;    /* By offset. */
} DwarfFile;

struct DwarfUnit {
    DwarfFile *file;
    Str bytes; /* With the header. */
    DwarfEncoding encoding;
    const Abbreviations *abbreviations;
    DwarfEntry root;
    uint64_t split_id; /* What a skeleton and its split unit have in common; else 0. */
    /* The unit in the binary, which has the addresses and the lines. Unless this is a split unit,
     * it is this one. */
    DwarfUnit *linked;
    LineTable *lines; /* Once they are read. */
};

/* Fills `units`. */
void dwarf_read_units(DwarfFile *file);

/* For reading the entry at `offset` and those after it. */
static inline ByteCursor dwarf_entries_from(const DwarfUnit *unit, uint64_t offset)
{
    return bytes_cursor(str_skip(unit->bytes, offset));
}

/* False at the end of the unit and after damage. */
bool dwarf_take_entry(const DwarfUnit *unit, ByteCursor *cursor, DwarfEntry *entry);

static inline bool dwarf_has(const DwarfEntry *entry, DwarfAttribute attribute)
{
    return entry->present >> attribute & 1;
}

/* 0 if the entry lacks the attribute. */
static inline uint64_t dwarf_number(const DwarfEntry *entry, DwarfAttribute attribute)
{
    return dwarf_has(entry, attribute) ? entry->values[attribute].number : 0;
}

/* Replaces the entry by its origin, which may be in another unit. False if it has none. */
bool dwarf_go_to_origin(const DwarfUnit **unit, DwarfEntry *entry);

/* Returns whether the cursor is sound; if not, names the section as damaged. */
bool dwarf_check(const DwarfUnit *unit, const ByteCursor *cursor, const char *section);
#endif
