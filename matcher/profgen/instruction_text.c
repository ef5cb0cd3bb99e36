#include "matcher/profgen/instruction_text.h"

#include "matcher/profgen/mnemonic.h"

#include <inttypes.h>

enum { LOCK_PREFIX = 0xf0 };

typedef struct {
    Buf *out;
    DecodedInstruction instruction;
    uint64_t next_address;
    bool is_att;
} Printer;

static void add_register(const Printer *printer, ZydisRegister which)
{
    buf_add_c(printer->out, printer->is_att ? "%" : "");
    if (ZydisRegisterGetClass(which) == ZYDIS_REGCLASS_X87)
        buf_printf(printer->out, "st(%d)", ZydisRegisterGetId(which));
    else
        buf_add_c(printer->out, ZydisRegisterGetString(which));
}

/* One that fills its operation is unsigned, unless that is of 8 or 64 bits. */
static int64_t immediate_value(const ZydisDecodedInstruction *info,
                               const ZydisDecodedOperand *operand)
{
    unsigned bits = info->raw.imm[0].size;
    if (bits == 8 && info->operand_width == 8)
        return (int8_t)operand->imm.value.u;
    if (bits == info->operand_width && bits < 64)
        return (int64_t)(operand->imm.value.u & ((UINT64_C(1) << bits) - 1));
    return operand->imm.value.s;
}

static void add_segment(const Printer *printer, const ZydisDecodedOperand *operand)
{
    const ZydisDecodedInstruction *info = &printer->instruction.info;
    ZydisRegister segment = operand->mem.segment;
    bool is_written = segment != ZYDIS_REGISTER_NONE && segment != ZYDIS_REGISTER_DS &&
                      segment != ZYDIS_REGISTER_SS;
    /* Padding has a prefix for CS, which means nothing and so is not in the operand. */
    enum { CS_PREFIX = 0x2e };
    for (size_t i = 0; !is_written && i < info->raw.prefix_count; i++) {
        is_written = info->raw.prefixes[i].value == CS_PREFIX;
        segment = ZYDIS_REGISTER_CS;
    }
    if (!is_written)
        return;
    add_register(printer, segment);
    buf_add_byte(printer->out, ':');
}

static void add_att_memory(const Printer *printer, const ZydisDecodedOperandMem *memory)
{
    bool has_registers = memory->base || memory->index;
    if (memory->disp.value != 0 || !has_registers)
        buf_printf(printer->out, "%" PRId64, memory->disp.value);
    if (!has_registers)
        return;
    buf_add_byte(printer->out, '(');
    if (memory->base)
        add_register(printer, memory->base);
    if (memory->index) {
        buf_add_byte(printer->out, ',');
        add_register(printer, memory->index);
    }
    if (memory->scale > 1)
        buf_printf(printer->out, ",%d", memory->scale);
    buf_add_byte(printer->out, ')');
}

static void add_intel_memory(const Printer *printer, const ZydisDecodedOperandMem *memory)
{
    int64_t displacement = memory->disp.value;
    buf_add_byte(printer->out, '[');
    if (memory->base)
        add_register(printer, memory->base);
    if (memory->index) {
        buf_add_c(printer->out, memory->base ? " + " : "");
        if (memory->scale > 1)
            buf_printf(printer->out, "%d*", memory->scale);
        add_register(printer, memory->index);
    }
    if (!memory->base && !memory->index)
        buf_printf(printer->out, "%" PRId64, displacement);
    else if (displacement != 0)
        buf_printf(printer->out, " %c %" PRId64, displacement < 0 ? '-' : '+',
                   imaxabs(displacement));
    buf_add_byte(printer->out, ']');
}

static void add_memory(const Printer *printer, const ZydisDecodedOperand *operand)
{
    static const struct {
        unsigned bits;
        const char *name;
    } sizes[] = {{8, "byte"},   {16, "word"},     {32, "dword"},    {64, "qword"},
                 {80, "tbyte"}, {128, "xmmword"}, {256, "ymmword"}, {512, "zmmword"}};
    for (size_t i = 0; !printer->is_att && i < COUNT_OF(sizes); i++) {
        if (operand->size == sizes[i].bits && operand->mem.type != ZYDIS_MEMOP_TYPE_AGEN)
            buf_printf(printer->out, "%s ptr ", sizes[i].name);
    }
    add_segment(printer, operand);
    (printer->is_att ? add_att_memory : add_intel_memory)(printer, &operand->mem);
}

static void add_operand(const Printer *printer, const ZydisDecodedOperand *operand)
{
    const ZydisDecodedInstruction *info = &printer->instruction.info;
    bool is_indirect =
        info->mnemonic == ZYDIS_MNEMONIC_CALL || info->mnemonic == ZYDIS_MNEMONIC_JMP;
    if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE && operand->imm.is_relative) {
        buf_printf(printer->out, "0x%" PRIx64, printer->next_address + operand->imm.value.u);
    } else if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
        buf_printf(printer->out, "%s%" PRId64, printer->is_att ? "$" : "",
                   immediate_value(info, operand));
    } else {
        buf_add_c(printer->out, is_indirect && printer->is_att ? "*" : "");
        if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER)
            add_register(printer, operand->reg.value);
        else
            add_memory(printer, operand);
    }
}

/* It follows the destination. */
static void add_mask(const Printer *printer)
{
    const ZydisDecodedInstruction *info = &printer->instruction.info;
    if (info->avx.mask.reg <= ZYDIS_REGISTER_K0)
        return;
    buf_add_c(printer->out, " {");
    add_register(printer, info->avx.mask.reg);
    buf_add_c(printer->out, info->raw.evex.z ? "} {z}" : "}");
}

/* Zydis also lists masks, the 1 of a shift by one, and a register for a long nop. */
static bool is_written(const ZydisDecodedInstruction *info, const ZydisDecodedOperand *operand)
{
    if (info->mnemonic == ZYDIS_MNEMONIC_NOP)
        return operand->id == 0;
    return operand->encoding != ZYDIS_OPERAND_ENCODING_MASK &&
           (operand->type != ZYDIS_OPERAND_TYPE_IMMEDIATE ||
            operand->visibility == ZYDIS_OPERAND_VISIBILITY_EXPLICIT);
}

static void add_operands(const Printer *printer, size_t count)
{
    const char *separator = "\t";
    for (size_t i = 0; i < count; i++) {
        size_t position = printer->is_att ? count - 1 - i : i;
        const ZydisDecodedOperand *operand = &printer->instruction.operands[position];
        if (!is_written(&printer->instruction.info, operand))
            continue;
        buf_add_c(printer->out, separator);
        add_operand(printer, operand);
        if (position == 0)
            add_mask(printer);
        separator = ", ";
    }
}

static const char *prefix_of(const ZydisDecodedInstruction *info)
{
    if (info->attributes & (ZYDIS_ATTRIB_HAS_REP | ZYDIS_ATTRIB_HAS_REPE))
        return "rep\t\t";
    return info->attributes & ZYDIS_ATTRIB_HAS_REPNE ? "repne\t\t" : "";
}

void instruction_add_text(Buf *out, Str bytes, uint64_t address, AssemblySyntax syntax)
{
    Printer printer = {
        .out = out, .next_address = address + bytes.len, .is_att = syntax == SYNTAX_ATT};
    const ZydisDecodedInstruction *info = &printer.instruction.info;
    ZydisDecoder zydis;
    ZydisDecoderInit(&zydis, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    buf_add_byte(out, '\t');
    if (ZYAN_FAILED(ZydisDecoderDecodeFull(&zydis, bytes.ptr, bytes.len, &printer.instruction.info,
                                           printer.instruction.operands))) {
        buf_add_c(out, (unsigned char)bytes.ptr[0] == LOCK_PREFIX ? "lock" : "<unknown>");
        return;
    }
    buf_add_c(out, prefix_of(info));
    bool names_last_operand = mnemonic_add(out, &printer.instruction, syntax);
    bool is_string = info->meta.category == ZYDIS_CATEGORY_STRINGOP;
    add_operands(&printer,
                 is_string ? 2 : (size_t)info->operand_count_visible - names_last_operand);
}
