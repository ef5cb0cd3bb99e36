#include "matcher/dwarf/attributes.h"

#include <dwarf.h>

/* What follows the length in the headers of .debug_str_offsets and .debug_rnglists. */
enum { STRINGS_HEADER_BYTES = 4, RANGES_HEADER_BYTES = 8 };

static bool is_split(const DwarfUnit *unit)
{
    return unit->linked != unit;
}

/* Where the unit's part of a table begins. That of a split unit follows the section's header. */
static uint64_t table_base(const DwarfUnit *unit, DwarfAttribute base, uint64_t header_bytes)
{
    if (!is_split(unit) || unit->encoding.version < 5)
        return dwarf_number(&unit->root, base);
    bool is_64_bit = unit->encoding.offset_size == sizeof(uint64_t);
    return sizeof(uint32_t) + (is_64_bit ? sizeof(uint64_t) : 0) + header_bytes;
}

static uint64_t table_item(const DwarfUnit *unit, Str table, uint64_t index, size_t width,
                           const char *section)
{
    ByteCursor cursor = bytes_cursor(str_skip(table, MIN_OF(index, table.len) * width));
    uint64_t item = bytes_take_fixed(&cursor, width);
    dwarf_check(unit, &cursor, section);
    return item;
}

static Str text_at(const DwarfUnit *unit, Str section, uint64_t offset)
{
    ByteCursor cursor = bytes_cursor(str_skip(section, offset));
    Str text = bytes_take_c_string(&cursor);
    return dwarf_check(unit, &cursor, ".debug_str") ? text : (Str){0};
}

static Str indexed_text(const DwarfUnit *unit, uint64_t index)
{
    const DwarfSections *sections = &unit->file->sections;
    Str table = str_skip(sections->str_offsets,
                         table_base(unit, ATTRIBUTE_STRINGS_BASE, STRINGS_HEADER_BYTES));
    return text_at(
        unit, sections->str,
        table_item(unit, table, index, unit->encoding.offset_size, ".debug_str_offsets"));
}

Str dwarf_value_text(const DwarfUnit *unit, DwarfValue value)
{
    switch (value.form) {
    case DW_FORM_string:
        return str_from(value.text);
    case DW_FORM_strp:
        return text_at(unit, unit->file->sections.str, value.number);
    case DW_FORM_line_strp:
        return text_at(unit, unit->file->sections.line_str, value.number);
    case DW_FORM_strx:
    case DW_FORM_strx1 ... DW_FORM_strx4:
    case DW_FORM_GNU_str_index:
        return indexed_text(unit, value.number);
    default:
        return (Str){0};
    }
}

static uint64_t indexed_address(const DwarfUnit *unit, uint64_t index)
{
    const DwarfUnit *linked = unit->linked;
    Str table = str_skip(linked->file->sections.addr,
                         dwarf_number(&linked->root, ATTRIBUTE_ADDRESSES_BASE));
    return table_item(unit, table, index, sizeof(uint64_t), ".debug_addr");
}

static bool is_address_index(uint64_t form)
{
    return form == DW_FORM_addrx || form == DW_FORM_GNU_addr_index ||
           (form >= DW_FORM_addrx1 && form <= DW_FORM_addrx4);
}

static uint64_t address_of(const DwarfUnit *unit, const DwarfEntry *entry, DwarfAttribute attribute)
{
    uint64_t number = dwarf_number(entry, attribute);
    return dwarf_has(entry, attribute) && is_address_index(entry->values[attribute].form)
               ? indexed_address(unit, number)
               : number;
}

static uint64_t base_address(const DwarfUnit *unit)
{
    return address_of(unit->linked, &unit->linked->root, ATTRIBUTE_LOW_PC);
}

/* Before version 5. The lists of split units are in the binary too. */
static void read_range_pairs(const DwarfUnit *unit, uint64_t offset, AddressRanges *ranges)
{
    const DwarfUnit *linked = unit->linked;
    if (is_split(unit))
        offset += dwarf_number(&linked->root, ATTRIBUTE_RANGES_BASE);
    ByteCursor cursor = bytes_cursor(str_skip(linked->file->sections.ranges, offset));
    for (uint64_t base = base_address(unit);;) {
        uint64_t start = bytes_take_u64(&cursor), end = bytes_take_u64(&cursor);
        if (!dwarf_check(unit, &cursor, ".debug_ranges") || (start == 0 && end == 0))
            return;
        if (start == UINT64_MAX)
            base = end;
        else
            vec_push(unit->file->arena, ranges, (AddressRange){base + start, base + end});
    }
}

static uint64_t take_listed_address(const DwarfUnit *unit, ByteCursor *cursor, uint8_t kind)
{
    return kind <= DW_RLE_startx_length ? indexed_address(unit, bytes_take_uleb(cursor))
                                        : bytes_take_u64(cursor);
}

static AddressRange take_listed_range(const DwarfUnit *unit, ByteCursor *cursor, uint8_t kind,
                                      uint64_t base)
{
    if (kind == DW_RLE_offset_pair) {
        uint64_t start = base + bytes_take_uleb(cursor);
        return (AddressRange){start, base + bytes_take_uleb(cursor)};
    }
    uint64_t start = take_listed_address(unit, cursor, kind);
    bool has_length = kind == DW_RLE_startx_length || kind == DW_RLE_start_length;
    return (AddressRange){start, has_length ? start + bytes_take_uleb(cursor)
                                            : take_listed_address(unit, cursor, kind)};
}

static void read_range_list(const DwarfUnit *unit, DwarfValue list, AddressRanges *ranges)
{
    Str bytes = unit->file->sections.rnglists;
    if (list.form == DW_FORM_rnglistx) {
        bytes = str_skip(bytes, table_base(unit, ATTRIBUTE_RANGES_BASE, RANGES_HEADER_BYTES));
        list.number =
            table_item(unit, bytes, list.number, unit->encoding.offset_size, ".debug_rnglists");
    }
    ByteCursor cursor = bytes_cursor(str_skip(bytes, list.number));
    uint64_t base = base_address(unit);
    for (uint8_t kind; (kind = bytes_take_u8(&cursor)) != DW_RLE_end_of_list;) {
        if (kind > DW_RLE_start_length)
            dwarf_reject(&cursor);
        else if (kind == DW_RLE_base_addressx || kind == DW_RLE_base_address)
            base = take_listed_address(unit, &cursor, kind);
        else
            vec_push(unit->file->arena, ranges, take_listed_range(unit, &cursor, kind, base));
    }
    dwarf_check(unit, &cursor, ".debug_rnglists");
}

void dwarf_code_ranges(const DwarfUnit *unit, const DwarfEntry *entry, AddressRanges *ranges)
{
    ranges->len = 0;
    if (dwarf_has(entry, ATTRIBUTE_LOW_PC) && dwarf_has(entry, ATTRIBUTE_HIGH_PC)) {
        uint64_t form = entry->values[ATTRIBUTE_HIGH_PC].form;
        uint64_t start = address_of(unit, entry, ATTRIBUTE_LOW_PC);
        uint64_t high = address_of(unit, entry, ATTRIBUTE_HIGH_PC);
        bool is_length = form != DW_FORM_addr && !is_address_index(form);
        vec_push(unit->file->arena, ranges, (AddressRange){start, is_length ? start + high : high});
    } else if (dwarf_has(entry, ATTRIBUTE_RANGES)) {
        if (unit->encoding.version < 5)
            read_range_pairs(unit, entry->values[ATTRIBUTE_RANGES].number, ranges);
        else
            read_range_list(unit, entry->values[ATTRIBUTE_RANGES], ranges);
    }
}
