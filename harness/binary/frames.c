#include "harness/binary/frames.h"

#include "base/bytes.h"
#include "base/map.h"

#include <dwarf.h>

enum { FORMAT_MASK = 0x0f, BASE_MASK = 0x70, OPERATION_MASK = 0xc0, MAX_ACTIONS = 4096 };

/* What the frames that share one CIE have in common. */
typedef struct {
    uint64_t hash;
    uint32_t personality;
    uint8_t address_encoding, handlers_encoding;
    bool has_augmentation;
} Common;

typedef struct {
    Arena *arena;
    const ElfFile *file;
    const Section *section; /* In which the cursor is. */
    Buf meaning;            /* Of the present frame. */
    bool is_faulty;
} Reader;

static size_t width_of(uint8_t encoding)
{
    static const uint8_t widths[FORMAT_MASK + 1] = {
        [DW_EH_PE_absptr] = 8, [DW_EH_PE_udata2] = 2, [DW_EH_PE_udata4] = 4, [DW_EH_PE_udata8] = 8,
        [DW_EH_PE_sdata2] = 2, [DW_EH_PE_sdata4] = 4, [DW_EH_PE_sdata8] = 8};
    return widths[encoding & FORMAT_MASK];
}

static uint64_t take_number(Reader *r, ByteCursor *in, uint8_t encoding)
{
    size_t width = width_of(encoding), unused_bits = (64 - 8 * width) % 64;
    if ((encoding & FORMAT_MASK) == DW_EH_PE_uleb128)
        return bytes_take_uleb(in);
    r->is_faulty |= width == 0;
    uint64_t value = bytes_take_fixed(in, width);
    return encoding & DW_EH_PE_signed ? (uint64_t)((int64_t)(value << unused_bits) >> unused_bits)
                                      : value;
}

/* Of an indirect one, gives the place where the address is kept. */
static uint32_t take_address(Reader *r, ByteCursor *in, uint8_t encoding)
{
    uint64_t here = r->section->address + (uint64_t)(in->rest.ptr - r->section->bytes.ptr);
    uint64_t value = take_number(r, in, encoding);
    bool is_relative = (encoding & BASE_MASK) == DW_EH_PE_pcrel;
    uint64_t address = is_relative && value ? here + value : value;
    r->is_faulty |= !is_relative && ((encoding & BASE_MASK) || !r->file->is_at_fixed_address);
    r->is_faulty |= address && !elf_file_holds(r->file, address);
    return (uint32_t)address;
}

/* Rules are padded with zeros, by an amount that depends on where they lie. */
static Str without_padding(Str rules)
{
    while (rules.len > 0 && rules.ptr[rules.len - 1] == DW_CFA_nop)
        rules.len--;
    return rules;
}

static Common read_common(Reader *r, const Dwarf_CIE *cie)
{
    Common common = {.handlers_encoding = DW_EH_PE_omit};
    ByteCursor in =
        bytes_cursor((Str){(const char *)cie->augmentation_data, cie->augmentation_data_size});
    for (const char *letter = cie->augmentation; *letter; letter++)
        if (*letter == 'z')
            common.has_augmentation = true;
        else if (*letter == 'R')
            common.address_encoding = bytes_take_u8(&in);
        else if (*letter == 'L')
            common.handlers_encoding = bytes_take_u8(&in);
        else if (*letter == 'P')
            common.personality = take_address(r, &in, bytes_take_u8(&in));
        else
            r->is_faulty |= *letter != 'S';
    r->is_faulty |= in.fault != BYTES_OK;
    r->meaning.len = 0;
    buf_printf(&r->meaning, "%s %llu %lld ", cie->augmentation,
               (unsigned long long)cie->code_alignment_factor,
               (long long)cie->data_alignment_factor);
    buf_add(&r->meaning, without_padding(str_between((const char *)cie->initial_instructions,
                                                     (const char *)cie->initial_instructions_end)));
    common.hash = str_hash(buf_str(&r->meaning));
    return common;
}

/* The tables of one function's handlers. Types are numbered backwards from `types_end`, and the
 * lists of what may be thrown follow it. */
typedef struct {
    Str actions;
    size_t types_end; /* In the section. */
    uint8_t type_encoding;
    uint64_t type_count; /* As far as the actions have shown. */
} Handlers;

static void read_filter(Reader *r, Handlers *handlers, int64_t filter)
{
    bytes_add_u64(&r->meaning, (uint64_t)filter);
    if (filter >= 0) {
        handlers->type_count = MAX_OF(handlers->type_count, (uint64_t)filter);
        return;
    }
    ByteCursor list = bytes_cursor(
        str_skip(str_skip(r->section->bytes, handlers->types_end), (size_t)(-(filter + 1))));
    for (uint64_t type; (type = bytes_take_uleb(&list));) {
        bytes_add_u64(&r->meaning, type);
        handlers->type_count = MAX_OF(handlers->type_count, type);
    }
}

static void read_actions(Reader *r, Handlers *handlers, uint64_t offset)
{
    for (size_t count = 0; count < MAX_ACTIONS; count++) {
        ByteCursor in = bytes_cursor(str_skip(handlers->actions, offset));
        read_filter(r, handlers, bytes_take_sleb(&in));
        offset = handlers->actions.len - in.rest.len;
        int64_t distance = bytes_take_sleb(&in);
        r->is_faulty |= in.fault != BYTES_OK;
        if (distance == 0)
            return;
        offset += (uint64_t)distance;
    }
    r->is_faulty = true;
}

static void read_types(Reader *r, const Handlers *handlers, Frame *frame)
{
    size_t width = width_of(handlers->type_encoding);
    r->is_faulty |= handlers->type_count > 0 &&
                    (width == 0 || handlers->type_count > handlers->types_end / width);
    for (size_t i = 1; i <= handlers->type_count && !r->is_faulty; i++) {
        ByteCursor in = bytes_cursor(str_skip(r->section->bytes, handlers->types_end - i * width));
        uint32_t type = take_address(r, &in, handlers->type_encoding);
        buf_add_byte(&r->meaning, type != 0);
        if (type)
            vec_push(r->arena, &frame->targets, type);
    }
}

static void read_call_sites(Reader *r, ByteCursor sites, uint8_t encoding, uint32_t landing_base,
                            Handlers *handlers, Frame *frame)
{
    buf_add(&r->meaning, sites.rest);
    while (sites.rest.len > 0 && !r->is_faulty) {
        take_number(r, &sites, encoding); /* Where the calls start, and their length. */
        take_number(r, &sites, encoding);
        uint32_t landing = (uint32_t)take_number(r, &sites, encoding);
        uint64_t action = bytes_take_uleb(&sites);
        if (landing && (landing_base != frame->address || landing >= frame->size))
            vec_push(r->arena, &frame->targets, landing_base + landing);
        else if (landing && (!frame->first_landing || landing < frame->first_landing))
            frame->first_landing = landing;
        if (action)
            read_actions(r, handlers, action - 1);
    }
    r->is_faulty |= sites.fault != BYTES_OK;
}

static void read_handlers(Reader *r, uint32_t address, Frame *frame)
{
    r->section = elf_file_section_at(r->file, address);
    if (!r->section) {
        r->is_faulty = true;
        return;
    }
    ByteCursor in = bytes_cursor(elf_file_bytes_at(r->file, address));
    uint8_t encoding = bytes_take_u8(&in);
    uint32_t landing_base =
        encoding == DW_EH_PE_omit ? frame->address : take_address(r, &in, encoding);
    Handlers handlers = {.type_encoding = bytes_take_u8(&in)};
    if (handlers.type_encoding != DW_EH_PE_omit) {
        uint64_t distance = bytes_take_uleb(&in);
        handlers.types_end = r->section->size - in.rest.len + distance;
    }
    encoding = bytes_take_u8(&in);
    Str sites = bytes_take(&in, bytes_take_uleb(&in));
    handlers.actions = in.rest;
    r->is_faulty |= in.fault != BYTES_OK;
    read_call_sites(r, bytes_cursor(sites), encoding, landing_base, &handlers, frame);
    read_types(r, &handlers, frame);
}

/* A function's first rule waits for an instruction or more, or says that nothing called it. */
static bool starts_in_frame(Str rules)
{
    uint8_t first = rules.len > 0 ? (uint8_t)rules.ptr[0] : DW_CFA_advance_loc;
    return (first & OPERATION_MASK) != DW_CFA_advance_loc && first != DW_CFA_undefined &&
           (first < DW_CFA_advance_loc1 || first > DW_CFA_advance_loc4);
}

static Frame read_frame(Reader *r, const Dwarf_FDE *fde, const Common *common)
{
    ByteCursor in = bytes_cursor(str_between((const char *)fde->start, (const char *)fde->end));
    Frame frame = {take_address(r, &in, common->address_encoding)};
    frame.size = (uint32_t)take_number(r, &in, common->address_encoding);
    ByteCursor extra =
        bytes_cursor(bytes_take(&in, common->has_augmentation ? bytes_take_uleb(&in) : 0));
    uint32_t handlers = common->handlers_encoding == DW_EH_PE_omit
                            ? 0
                            : take_address(r, &extra, common->handlers_encoding);
    r->is_faulty |= in.fault || extra.fault;
    Str rules = without_padding(in.rest);
    frame.is_fragment = starts_in_frame(rules);
    r->meaning.len = 0;
    bytes_add_u64(&r->meaning, common->hash);
    buf_add(&r->meaning, rules);
    if (common->personality)
        vec_push(r->arena, &frame.targets, common->personality);
    if (handlers)
        read_handlers(r, handlers, &frame);
    frame.hash = str_hash(buf_str(&r->meaning));
    return frame;
}

static int by_address(const void *a, const void *b)
{
    return ORDER_OF(((const Frame *)a)->address, ((const Frame *)b)->address);
}

bool frames_read(Arena *arena, const Libraries *libraries, const ElfFile *file, Frames *frames)
{
    const Section *table = NULL;
    vec_each (section, &file->sections)
        table = str_is(section->name, ".eh_frame") ? section : table;
    *frames = (Frames){0};
    if (!table)
        return true;
    Reader r = {arena, file, .meaning = buf_new(arena)};
    Elf_Data data = {(void *)table->bytes.ptr, ELF_T_BYTE, EV_CURRENT, table->bytes.len};
    const unsigned char *identity = (const unsigned char *)elf_getident(file->elf, NULL);
    IdMap commons = {0}; /* By offset. */
    Dwarf_CFI_Entry entry;
    int status = 0;
    for (Dwarf_Off at = 0, next; !r.is_faulty; at = next) {
        if ((status = libraries->next_frame_entry(identity, &data, true, at, &next, &entry)))
            break;
        r.section = table;
        if (dwarf_cfi_cie_p(&entry)) {
            Common *common = idmap_insert(arena, &commons, at, NULL)->value = NEW(arena, Common);
            *common = read_common(&r, &entry.cie);
            continue;
        }
        const Common *common = idmap_get(&commons, entry.fde.CIE_pointer);
        if (!common)
            return false;
        Frame frame = read_frame(&r, &entry.fde, common);
        if (frame.address && frame.size)
            vec_push(arena, frames, frame);
    }
    vec_sort(frames, by_address);
    return status > 0 && !r.is_faulty;
}
