#include "harness/binary/decoder.h"

/* Compilers' output needs a few thousand tables. Past the limit, Zydis is asked each time. */
enum { MAX_TABLES = 1 << 16, MAX_READ_BYTES = 64 };
/* More than a byte needs, or the commonest entry of every table would compete for one place in the
 * processor's cache. */
enum { TABLE_ENTRIES = 256 + 16 };
/* Few instructions have more deciding bytes than the second. */
enum { LANES = 4, QUICK_BYTES = 4 };

static uint32_t add_table(Decoder *decoder)
{
    size_t table = decoder->entries.len;
    vec_reserve(decoder->arena, &decoder->entries, TABLE_ENTRIES);
    for (size_t i = 0; i < TABLE_ENTRIES; i++)
        decoder->entries.items[table + i].instruction = (Instruction){.is_known = true};
    decoder->entries.len += TABLE_ENTRIES;
    return (uint32_t)table;
}

Decoder decoder_new(Arena *arena, const Libraries *libraries)
{
    Decoder decoder = {arena, libraries};
    add_table(&decoder);
    return decoder;
}

static Flow flow_of(const ZydisDecodedInstruction *full)
{
    switch (full->mnemonic) {
    case ZYDIS_MNEMONIC_NOP:
        return FLOW_PADDING;
    case ZYDIS_MNEMONIC_CALL:
        return FLOW_CALL;
    case ZYDIS_MNEMONIC_JMP:
        return FLOW_JUMP;
    case ZYDIS_MNEMONIC_RET:
        return FLOW_RETURN;
    case ZYDIS_MNEMONIC_INT:
    case ZYDIS_MNEMONIC_INT1:
    case ZYDIS_MNEMONIC_INT3:
    case ZYDIS_MNEMONIC_HLT:
    case ZYDIS_MNEMONIC_SYSCALL:
    case ZYDIS_MNEMONIC_UD0:
    case ZYDIS_MNEMONIC_UD1:
    case ZYDIS_MNEMONIC_UD2:
        return FLOW_TRAP;
    default:
        return full->raw.imm[0].is_relative ? FLOW_BRANCH : FLOW_NEXT;
    }
}

static void describe_place(const ZydisDecodedInstruction *full, const ZydisDecodedOperand *operand,
                           Instruction *instruction)
{
    unsigned bytes = operand->size / 8u;
    bool is_relative =
        operand->mem.base == ZYDIS_REGISTER_RIP || operand->mem.base == ZYDIS_REGISTER_EIP;
    bool is_indexed = operand->mem.index != ZYDIS_REGISTER_NONE ||
                      (operand->mem.base != ZYDIS_REGISTER_NONE && !is_relative);
    bool is_read = operand->mem.type == ZYDIS_MEMOP_TYPE_MEM && bytes > 0 &&
                   bytes <= MAX_READ_BYTES && full->meta.category != ZYDIS_CATEGORY_BITBYTE;
    instruction->place_at = full->raw.disp.offset & 0xfu;
    instruction->place_is_wide = full->raw.disp.size == 64;
    instruction->place_is_relative = is_relative;
    instruction->place_use = is_indexed ? PLACE_IS_INDEXED
                             : is_read  ? PLACE_IS_READ
                                        : PLACE_IS_TAKEN;
    instruction->read_bytes = bytes & 0x7fu;
}

static Instruction describe(const ZydisDecodedInstruction *full,
                            const ZydisDecodedOperand *operands)
{
    Instruction instruction = {full->length & 0xfu, flow_of(full) & 0x7u, .is_known = true};
    if (full->raw.disp.size >= 32 && instruction.flow != FLOW_PADDING)
        for (size_t i = 0; i < full->operand_count; i++)
            if (operands[i].type == ZYDIS_OPERAND_TYPE_MEMORY &&
                operands[i].mem.disp.has_displacement)
                describe_place(full, &operands[i], &instruction);
    if (full->raw.imm[0].is_relative || full->raw.imm[0].size >= 32) {
        instruction.number_at = full->raw.imm[0].offset & 0xfu;
        instruction.number_bytes = full->raw.imm[0].size / 8u & 0xfu;
        instruction.number_is_relative = full->raw.imm[0].is_relative != 0;
    }
    return instruction;
}

static void remember(Decoder *decoder, Str deciding_bytes, Instruction instruction)
{
    size_t at = (uint8_t)deciding_bytes.ptr[0];
    for (size_t i = 1; i < deciding_bytes.len; i++) {
        if (decoder->entries.items[at].instruction.is_known) {
            if (decoder->entries.len == (size_t)MAX_TABLES * TABLE_ENTRIES)
                return;
            uint32_t table = add_table(decoder);
            decoder->entries.items[at].table = table;
        }
        at = decoder->entries.items[at].table + (uint8_t)deciding_bytes.ptr[i];
    }
    decoder->entries.items[at].instruction = instruction;
}

static Instruction learn(Decoder *decoder, Str code)
{
    ZydisDecoder zydis;
    ZydisDecodedInstruction full;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    decoder->libraries->init_decoder(&zydis, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    if (!ZYAN_SUCCESS(decoder->libraries->decode(&zydis, code.ptr, code.len, &full, operands)))
        return (Instruction){0};
    Instruction instruction = describe(&full, operands);
    /* The values of a displacement and of immediates decide nothing, and nor does the byte that
     * names a base and an index where there is sure to be a base. */
    bool has_base = (full.attributes & ZYDIS_ATTRIB_HAS_SIB) && full.raw.modrm.mod != 0;
    size_t deciding = has_base               ? full.raw.sib.offset
                      : full.raw.disp.size   ? full.raw.disp.offset
                      : full.raw.imm[0].size ? full.raw.imm[0].offset
                                             : full.length;
    remember(decoder, str_head(code, deciding), instruction);
    return instruction;
}

Instruction decoder_read(Decoder *decoder, Str code)
{
    DecoderEntry entry = {.table = 0};
    for (size_t i = 0; i < code.len && !entry.instruction.is_known; i++)
        entry = decoder->entries.items[entry.table + (uint8_t)code.ptr[i]];
    if (!entry.instruction.is_known || entry.instruction.length == 0)
        return learn(decoder, code);
    return entry.instruction.length <= code.len ? entry.instruction : (Instruction){0};
}

/* Without a branch, since no processor can predict how many steps an instruction takes. */
static inline DecoderEntry step(const DecoderEntry *entries, DecoderEntry entry, char byte)
{
    uint32_t stays = 0u - entry.instruction.is_known;
    uint32_t next = entries[(entry.table & ~stays) + (uint8_t)byte].table;
    return (DecoderEntry){.table = (entry.table & stays) | (next & ~stays)};
}

typedef struct {
    const char *at, *end, *start;
    PlacedInstruction *next;
    Sweep *sweep;
} Lane;

static Lane enter(Sweep *sweep)
{
    return (Lane){sweep->code.ptr, str_end(sweep->code), sweep->code.ptr, sweep->found, sweep};
}

/* Takes one instruction, and returns whether the function has more. */
static inline __attribute__((always_inline)) bool advance(Decoder *decoder, Lane *lane)
{
    const DecoderEntry *entries = decoder->entries.items;
    const DecoderEntry fields = {{.place_at = 0xf, .number_at = 0xf}};
    const char *at = lane->at;
    size_t left = (size_t)(lane->end - at);
    DecoderEntry entry = {.table = 0};
    if (left >= QUICK_BYTES)
        entry = step(entries, step(entries, step(entries, entries[(uint8_t)at[0]], at[1]), at[2]),
                     at[3]);
    if (__builtin_expect(
            !entry.instruction.is_known || entry.instruction.length - (size_t)1 >= left, 0))
        entry.instruction = decoder_read(decoder, (Str){at, left});
    size_t length = entry.instruction.length;
    *lane->next = (PlacedInstruction){(uint32_t)(at - lane->start), entry.instruction};
    lane->next += (entry.table & fields.table) != 0;
    lane->at += length;
    if (__builtin_expect(length > 0 && length < left, 1))
        return true;
    lane->sweep->count = (size_t)(lane->next - lane->sweep->found);
    lane->sweep->last = entry.instruction;
    return false;
}

void decoder_sweep(Decoder *decoder, Sweep *sweeps, size_t count)
{
    Lane lanes[LANES];
    size_t busy = 0, next = 0;
    while (busy < LANES && next < count)
        lanes[busy++] = enter(&sweeps[next++]);
    while (busy > 0)
        for (size_t i = 0; i < busy; i++)
            if (!advance(decoder, &lanes[i]))
                lanes[i] = next < count ? enter(&sweeps[next++]) : lanes[--busy];
}
