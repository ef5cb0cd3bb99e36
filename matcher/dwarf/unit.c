#include "matcher/dwarf/unit.h"

#include <dwarf.h>

/* An attribute that <dwarf.h> lacks in Debian 12. */
enum { GNU_DISCRIMINATOR = 0x2136 };

typedef struct {
    uint64_t form, constant;
    DwarfAttribute attribute; /* ATTRIBUTE_COUNT for one that is passed over. */
} Field;

/* The layout of the entries that begin with one code. */
typedef struct {
    uint64_t tag;
    bool has_children;
    VEC(Field) fields;
} Abbreviation;

struct Abbreviations {
    IdMap by_code;
};

static DwarfAttribute attribute_of(uint64_t code)
{
    static const struct {
        uint16_t code;
        DwarfAttribute attribute;
    } known[] = {
        {DW_AT_name, ATTRIBUTE_NAME},
        {DW_AT_linkage_name, ATTRIBUTE_LINKAGE_NAME},
        {DW_AT_MIPS_linkage_name, ATTRIBUTE_LINKAGE_NAME},
        {DW_AT_abstract_origin, ATTRIBUTE_ORIGIN},
        {DW_AT_specification, ATTRIBUTE_ORIGIN},
        {DW_AT_decl_line, ATTRIBUTE_FIRST_LINE},
        {DW_AT_call_line, ATTRIBUTE_CALL_LINE},
        {GNU_DISCRIMINATOR, ATTRIBUTE_CALL_DISCRIMINATOR},
        {DW_AT_low_pc, ATTRIBUTE_LOW_PC},
        {DW_AT_high_pc, ATTRIBUTE_HIGH_PC},
        {DW_AT_ranges, ATTRIBUTE_RANGES},
        {DW_AT_stmt_list, ATTRIBUTE_LINE_TABLE},
        {DW_AT_comp_dir, ATTRIBUTE_FOLDER},
        {DW_AT_producer, ATTRIBUTE_PRODUCER},
        {DW_AT_dwo_name, ATTRIBUTE_SPLIT_NAME},
        {DW_AT_GNU_dwo_name, ATTRIBUTE_SPLIT_NAME},
        {DW_AT_GNU_dwo_id, ATTRIBUTE_SPLIT_ID},
        {DW_AT_str_offsets_base, ATTRIBUTE_STRINGS_BASE},
        {DW_AT_addr_base, ATTRIBUTE_ADDRESSES_BASE},
        {DW_AT_GNU_addr_base, ATTRIBUTE_ADDRESSES_BASE},
        {DW_AT_rnglists_base, ATTRIBUTE_RANGES_BASE},
        {DW_AT_GNU_ranges_base, ATTRIBUTE_RANGES_BASE},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (known[i].code == code)
            return known[i].attribute;
    }
    return ATTRIBUTE_COUNT;
}

bool dwarf_check(const DwarfUnit *unit, const ByteCursor *cursor, const char *section)
{
    if (cursor->fault != BYTES_OK && !*unit->file->damaged)
        *unit->file->damaged = section;
    return cursor->fault == BYTES_OK;
}

static Abbreviation *take_abbreviation(Arena *arena, ByteCursor *cursor)
{
    Abbreviation *abbreviation = NEW(arena, Abbreviation);
    abbreviation->tag = bytes_take_uleb(cursor);
    abbreviation->has_children = bytes_take_u8(cursor);
    for (;;) {
        Field field = {.attribute = attribute_of(bytes_take_uleb(cursor))};
        field.form = bytes_take_uleb(cursor);
        if (field.form == 0)
            return abbreviation;
        if (field.form == DW_FORM_implicit_const)
            field.constant = (uint64_t)bytes_take_sleb(cursor);
        vec_push(arena, &abbreviation->fields, field);
    }
}

static const Abbreviations *abbreviations_at(const DwarfUnit *unit, uint64_t offset)
{
    DwarfFile *file = unit->file;
    IdEntry *known = idmap_insert(file->arena, &file->abbreviations, offset, NULL);
    if (known->value)
        return known->value;
    Abbreviations *table = known->value = NEW(file->arena, Abbreviations);
    ByteCursor cursor = bytes_cursor(str_skip(file->sections.abbrev, offset));
    for (uint64_t code; (code = bytes_take_uleb(&cursor)) != 0;) {
        Abbreviation *abbreviation = take_abbreviation(file->arena, &cursor);
        idmap_insert(file->arena, &table->by_code, code, NULL)->value = abbreviation;
    }
    dwarf_check(unit, &cursor, ".debug_abbrev");
    return table;
}

static void take_fields(const DwarfUnit *unit, const Abbreviation *abbreviation, ByteCursor *cursor,
                        DwarfEntry *entry)
{
    entry->tag = abbreviation->tag;
    entry->has_children = abbreviation->has_children;
    vec_each (field, &abbreviation->fields) {
        DwarfValue value = dwarf_take_value(cursor, unit->encoding, field->form);
        if (field->attribute == ATTRIBUTE_COUNT)
            continue;
        if (field->form == DW_FORM_implicit_const)
            value.number = field->constant;
        entry->values[field->attribute] = value;
        entry->present |= UINT32_C(1) << field->attribute;
    }
}

bool dwarf_take_entry(const DwarfUnit *unit, ByteCursor *cursor, DwarfEntry *entry)
{
    if (cursor->rest.len == 0)
        return false;
    entry->offset = (uint64_t)(cursor->rest.ptr - unit->bytes.ptr);
    entry->tag = entry->present = entry->has_children = 0;
    uint64_t code = bytes_take_uleb(cursor);
    const Abbreviation *abbreviation = code ? idmap_get(&unit->abbreviations->by_code, code) : NULL;
    if (abbreviation)
        take_fields(unit, abbreviation, cursor, entry);
    else if (code != 0)
        dwarf_reject(cursor);
    return dwarf_check(unit, cursor, ".debug_info");
}

/* False for a unit of a type, and after damage. */
static bool take_header(DwarfUnit *unit, ByteCursor *cursor)
{
    DwarfEncoding *encoding = &unit->encoding;
    encoding->version = (uint16_t)bytes_take_fixed(cursor, sizeof(uint16_t));
    bool is_typed = encoding->version >= 5;
    uint8_t type = is_typed ? bytes_take_u8(cursor) : DW_UT_compile;
    if (is_typed)
        encoding->address_size = bytes_take_u8(cursor);
    uint64_t abbreviations = bytes_take_fixed(cursor, encoding->offset_size);
    if (!is_typed)
        encoding->address_size = bytes_take_u8(cursor);
    if (type == DW_UT_skeleton || type == DW_UT_split_compile)
        unit->split_id = bytes_take_u64(cursor);
    if (encoding->version < 2 || encoding->version > 5 ||
        encoding->address_size != sizeof(uint64_t))
        dwarf_reject(cursor);
    if (!dwarf_check(unit, cursor, ".debug_info") || type == DW_UT_type || type == DW_UT_split_type)
        return false;
    unit->abbreviations = abbreviations_at(unit, abbreviations);
    return true;
}

static void add_unit(DwarfFile *file, ByteCursor *section)
{
    DwarfUnit read = {.file = file};
    const char *start = section->rest.ptr;
    ByteCursor cursor = bytes_cursor(dwarf_take_contribution(section, &read.encoding));
    read.bytes = str_between(start, section->rest.ptr);
    if (!take_header(&read, &cursor) || !dwarf_take_entry(&read, &cursor, &read.root))
        return;
    DwarfUnit *unit = NEW(file->arena, DwarfUnit);
    *unit = read;
    unit->linked = unit;
    if (dwarf_has(&unit->root, ATTRIBUTE_SPLIT_ID))
        unit->split_id = dwarf_number(&unit->root, ATTRIBUTE_SPLIT_ID);
    vec_push(file->arena, &file->units, unit);
}

void dwarf_read_units(DwarfFile *file)
{
    for (ByteCursor section = bytes_cursor(file->sections.info); section.rest.len > 0;)
        add_unit(file, &section);
}

static int compare_with_unit(const void *position, const void *item)
{
    Str bytes = (*(DwarfUnit *const *)item)->bytes;
    return (const char *)position < bytes.ptr ? -1 : (const char *)position >= str_end(bytes);
}

bool dwarf_go_to_origin(const DwarfUnit **unit, DwarfEntry *entry)
{
    if (!dwarf_has(entry, ATTRIBUTE_ORIGIN))
        return false;
    DwarfValue origin = entry->values[ATTRIBUTE_ORIGIN];
    if (origin.form == DW_FORM_ref_addr) {
        const DwarfFile *file = (*unit)->file;
        const char *position = str_skip(file->sections.info, origin.number).ptr;
        DwarfUnit **found = bsearch(position, file->units.items, file->units.len,
                                    sizeof(DwarfUnit *), compare_with_unit);
        if (!found)
            return false;
        *unit = *found;
        origin.number = (uint64_t)(position - (*found)->bytes.ptr);
    } else if (origin.form < DW_FORM_ref1 || origin.form > DW_FORM_ref_udata) {
        return false; /* It is in a supplementary file or a unit of a type. */
    }
    ByteCursor cursor = dwarf_entries_from(*unit, origin.number);
    return dwarf_take_entry(*unit, &cursor, entry);
}
