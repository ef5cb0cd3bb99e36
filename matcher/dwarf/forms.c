#include "matcher/dwarf/forms.h"

#include <dwarf.h>

enum { NOT_FIXED = -1 };

static int fixed_size(DwarfEncoding encoding, uint64_t form)
{
    switch (form) {
    case DW_FORM_flag_present:
    case DW_FORM_implicit_const:
        return 0;
    case DW_FORM_data1:
    case DW_FORM_ref1:
    case DW_FORM_flag:
    case DW_FORM_strx1:
    case DW_FORM_addrx1:
        return 1;
    case DW_FORM_data2:
    case DW_FORM_ref2:
    case DW_FORM_strx2:
    case DW_FORM_addrx2:
        return 2;
    case DW_FORM_strx3:
    case DW_FORM_addrx3:
        return 3;
    case DW_FORM_data4:
    case DW_FORM_ref4:
    case DW_FORM_ref_sup4:
    case DW_FORM_strx4:
    case DW_FORM_addrx4:
        return 4;
    case DW_FORM_data8:
    case DW_FORM_ref8:
    case DW_FORM_ref_sup8:
    case DW_FORM_ref_sig8:
        return 8;
    case DW_FORM_addr:
        return encoding.address_size;
    case DW_FORM_ref_addr:
        return encoding.version == 2 ? encoding.address_size : encoding.offset_size;
    case DW_FORM_strp:
    case DW_FORM_line_strp:
    case DW_FORM_strp_sup:
    case DW_FORM_sec_offset:
    case DW_FORM_GNU_ref_alt:
    case DW_FORM_GNU_strp_alt:
        return encoding.offset_size;
    default:
        return NOT_FIXED;
    }
}

static uint64_t take_block_length(ByteCursor *cursor, uint64_t form)
{
    switch (form) {
    case DW_FORM_data16:
        return 16;
    case DW_FORM_block1:
        return bytes_take_u8(cursor);
    case DW_FORM_block2:
        return bytes_take_fixed(cursor, sizeof(uint16_t));
    case DW_FORM_block4:
        return bytes_take_u32(cursor);
    case DW_FORM_block:
    case DW_FORM_exprloc:
        return bytes_take_uleb(cursor);
    default:
        dwarf_reject(cursor);
        return 0;
    }
}

DwarfValue dwarf_take_value(ByteCursor *cursor, DwarfEncoding encoding, uint64_t form)
{
    if (form == DW_FORM_indirect)
        form = bytes_take_uleb(cursor);
    int size = fixed_size(encoding, form);
    if (size != NOT_FIXED)
        return (DwarfValue){form, {bytes_take_fixed(cursor, (size_t)size)}};
    switch (form) {
    case DW_FORM_udata:
    case DW_FORM_ref_udata:
    case DW_FORM_strx:
    case DW_FORM_addrx:
    case DW_FORM_loclistx:
    case DW_FORM_rnglistx:
    case DW_FORM_GNU_addr_index:
    case DW_FORM_GNU_str_index:
        return (DwarfValue){form, {bytes_take_uleb(cursor)}};
    case DW_FORM_sdata:
        return (DwarfValue){form, {(uint64_t)bytes_take_sleb(cursor)}};
    case DW_FORM_string: {
        Str text = bytes_take_c_string(cursor);
        return (DwarfValue){form, {.text = cursor->fault ? "" : text.ptr}};
    }
    default:
        bytes_take(cursor, take_block_length(cursor, form));
        return (DwarfValue){form};
    }
}

Str dwarf_take_contribution(ByteCursor *cursor, DwarfEncoding *encoding)
{
    uint64_t length = bytes_take_u32(cursor);
    bool is_64_bit = length == UINT32_MAX;
    encoding->offset_size = is_64_bit ? sizeof(uint64_t) : sizeof(uint32_t);
    return bytes_take(cursor, is_64_bit ? bytes_take_u64(cursor) : length);
}
