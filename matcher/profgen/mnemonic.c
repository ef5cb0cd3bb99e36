#include "matcher/profgen/mnemonic.h"

typedef struct {
    const char *from, *to;
} Renaming;

static const Renaming conditions[] = {
    {"z", "e"}, {"nz", "ne"}, {"nb", "ae"}, {"nbe", "a"}, {"nl", "ge"}, {"nle", "g"}, {0},
};

static const Renaming att_names[] = {
    {"cbw", "cbtw"}, {"cwde", "cwtl"}, {"cdqe", "cltq"},  {"cwd", "cwtd"},      {"cdq", "cltd"},
    {"cqo", "cqto"}, {"ret", "retq"},  {"call", "callq"}, {"movsxd", "movslq"}, {0},
};

static Str renamed(Str name, const Renaming *table)
{
    for (; table->from; table++) {
        if (str_is(name, table->from))
            return str_from(table->to);
    }
    return name;
}

static char size_letter(unsigned bits)
{
    return "bwlq"[__builtin_ctz(MIN_OF(bits, 64) / 8 | 8)];
}

static bool add_conditional(Buf *out, Str name, const char *stem)
{
    if (!str_consume(&name, str_from(stem)))
        return false;
    buf_add_c(out, stem);
    buf_add(out, renamed(name, conditions));
    return true;
}

/* "cmpsd" with the predicate 1 is "cmpltsd". */
static bool add_comparison(Buf *out, Str name, const ZydisDecodedInstruction *info)
{
    static const char *const predicates[] = {"eq", "lt", "le", "unord", "neq", "nlt", "nle", "ord"};
    enum { COMPARE_OPCODE = 0xc2 };
    if (info->opcode != COMPARE_OPCODE || info->opcode_map != ZYDIS_OPCODE_MAP_0F ||
        info->raw.imm[0].value.u >= COUNT_OF(predicates))
        return false;
    buf_add(out, str_head(name, name.len - 2));
    buf_add_c(out, predicates[info->raw.imm[0].value.u]);
    buf_add(out, str_tail(name, 2));
    return true;
}

static bool works_on_integers(const ZydisDecodedInstruction *info)
{
    switch (info->meta.category) {
    case ZYDIS_CATEGORY_BINARY:
    case ZYDIS_CATEGORY_LOGICAL:
    case ZYDIS_CATEGORY_DATAXFER:
    case ZYDIS_CATEGORY_MISC:
        return info->meta.isa_ext == ZYDIS_ISA_EXT_BASE ||
               info->meta.isa_ext == ZYDIS_ISA_EXT_MOVBE;
    case ZYDIS_CATEGORY_BITBYTE:
    case ZYDIS_CATEGORY_BMI1:
    case ZYDIS_CATEGORY_BMI2:
    case ZYDIS_CATEGORY_CMOV:
    case ZYDIS_CATEGORY_LZCNT:
    case ZYDIS_CATEGORY_POP:
    case ZYDIS_CATEGORY_PUSH:
    case ZYDIS_CATEGORY_ROTATE:
    case ZYDIS_CATEGORY_SEMAPHORE:
    case ZYDIS_CATEGORY_SHIFT:
    case ZYDIS_CATEGORY_WIDENOP:
    case ZYDIS_CATEGORY_ADOX_ADCX:
        return true;
    default:
        return info->mnemonic == ZYDIS_MNEMONIC_POPCNT;
    }
}

static const char *x87_suffix(const ZydisDecodedOperand *memory)
{
    if (memory->element_type == ZYDIS_ELEMENT_TYPE_FLOAT80)
        return "t";
    if (memory->element_type == ZYDIS_ELEMENT_TYPE_INT)
        return memory->size == 16 ? "s" : memory->size == 32 ? "l" : "ll";
    return memory->element_type == ZYDIS_ELEMENT_TYPE_FLOAT32   ? "s"
           : memory->element_type == ZYDIS_ELEMENT_TYPE_FLOAT64 ? "l"
                                                                : "";
}

static void add_att_suffix(Buf *out, const DecodedInstruction *instruction, Str name)
{
    const ZydisDecodedInstruction *info = &instruction->info;
    if (info->operand_count_visible == 0)
        return;
    const ZydisDecodedOperand *last = &instruction->operands[info->operand_count_visible - 1];
    bool ends_in_memory = last->type == ZYDIS_OPERAND_TYPE_MEMORY;
    if (works_on_integers(info) || (str_is(name, "jmp") && !info->raw.imm[0].is_relative))
        buf_add_byte(out, size_letter(info->operand_width));
    else if (ends_in_memory && str_contains(name, STR("cvtsi2")))
        buf_add_byte(out, size_letter(last->size));
    else if (ends_in_memory && info->meta.isa_ext == ZYDIS_ISA_EXT_X87)
        buf_add_c(out, x87_suffix(last));
}

/* False if the name is not one that AT&T's syntax changes as a whole. */
static bool add_att_name(Buf *out, const DecodedInstruction *instruction, Str name)
{
    if (str_is(name, "movzx") || str_is(name, "movsx")) {
        buf_printf(out, "%.4s%c%c", name.ptr, size_letter(instruction->operands[1].size),
                   size_letter(instruction->operands[0].size));
        return true;
    }
    if (instruction->info.meta.category == ZYDIS_CATEGORY_STRINGOP) {
        buf_printf(out, "%.4s%c", name.ptr, size_letter(instruction->info.operand_width));
        return true;
    }
    Str other = renamed(name, att_names);
    if (other.ptr != name.ptr)
        buf_add(out, other);
    return other.ptr != name.ptr;
}

bool mnemonic_add(Buf *out, const DecodedInstruction *instruction, AssemblySyntax syntax)
{
    const ZydisDecodedInstruction *info = &instruction->info;
    Str name = str_from(ZydisMnemonicGetString(info->mnemonic));
    if (add_comparison(out, name, info))
        return true;
    if (syntax == SYNTAX_ATT && add_att_name(out, instruction, name))
        return false;
    if (info->raw.imm[0].size == 64 || info->raw.disp.size == 64)
        buf_add_c(out, "movabs");
    else if (!add_conditional(out, name, "j") && !add_conditional(out, name, "set") &&
             !add_conditional(out, name, "cmov"))
        buf_add(out, name);
    if (syntax == SYNTAX_ATT)
        add_att_suffix(out, instruction, name);
    return false;
}
