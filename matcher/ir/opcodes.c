#include "matcher/ir/opcodes.h"

#define NAME(literal)                  \
    {                                  \
        (literal), sizeof(literal) - 1 \
    }

/* The most frequent come first. */
static const Opcode opcodes[] = {
    {NAME("call"), OP_CALL},
    {NAME("br"), OP_BR},
    {NAME("load"), OP_LOAD},
    {NAME("store"), OP_STORE},
    {NAME("getelementptr"), OP_GETELEMENTPTR},
    {NAME("icmp"), OP_ICMP},
    {NAME("phi"), OP_PHI},
    {NAME("add"), OP_ADD},
    {NAME("ret"), OP_RET},
    {NAME("alloca"), OP_ALLOCA},
    {NAME("invoke"), OP_INVOKE},
    {NAME("bitcast"), OP_BITCAST},
    {NAME("select"), OP_SELECT},
    {NAME("zext"), OP_ZEXT},
    {NAME("sub"), OP_SUB},
    {NAME("and"), OP_AND},
    {NAME("or"), OP_OR},
    {NAME("xor"), OP_XOR},
    {NAME("mul"), OP_MUL},
    {NAME("shl"), OP_SHL},
    {NAME("lshr"), OP_LSHR},
    {NAME("ashr"), OP_ASHR},
    {NAME("sext"), OP_SEXT},
    {NAME("trunc"), OP_TRUNC},
    {NAME("ptrtoint"), OP_PTRTOINT},
    {NAME("inttoptr"), OP_INTTOPTR},
    {NAME("extractvalue"), OP_EXTRACTVALUE},
    {NAME("insertvalue"), OP_INSERTVALUE},
    {NAME("landingpad"), OP_LANDINGPAD},
    {NAME("unreachable"), OP_UNREACHABLE},
    {NAME("switch"), OP_SWITCH},
    {NAME("resume"), OP_RESUME},
    {NAME("udiv"), OP_UDIV},
    {NAME("sdiv"), OP_SDIV},
    {NAME("urem"), OP_UREM},
    {NAME("srem"), OP_SREM},
    {NAME("fadd"), OP_FADD},
    {NAME("fsub"), OP_FSUB},
    {NAME("fmul"), OP_FMUL},
    {NAME("fdiv"), OP_FDIV},
    {NAME("frem"), OP_FREM},
    {NAME("fneg"), OP_FNEG},
    {NAME("fcmp"), OP_FCMP},
    {NAME("fptrunc"), OP_FPTRUNC},
    {NAME("fpext"), OP_FPEXT},
    {NAME("fptoui"), OP_FPTOUI},
    {NAME("fptosi"), OP_FPTOSI},
    {NAME("uitofp"), OP_UITOFP},
    {NAME("sitofp"), OP_SITOFP},
    {NAME("extractelement"), OP_EXTRACTELEMENT},
    {NAME("insertelement"), OP_INSERTELEMENT},
    {NAME("shufflevector"), OP_SHUFFLEVECTOR},
    {NAME("freeze"), OP_FREEZE},
    {NAME("atomicrmw"), OP_ATOMICRMW},
    {NAME("cmpxchg"), OP_CMPXCHG},
    {NAME("fence"), OP_FENCE},
    {NAME("addrspacecast"), OP_ADDRSPACECAST},
    {NAME("ptrtoaddr"), OP_PTRTOADDR},
    {NAME("va_arg"), OP_VA_ARG},
    {NAME("indirectbr"), OP_INDIRECTBR},
    {NAME("callbr"), OP_CALLBR},
    {NAME("catchswitch"), OP_CATCHSWITCH},
    {NAME("catchpad"), OP_CATCHPAD},
    {NAME("catchret"), OP_CATCHRET},
    {NAME("cleanuppad"), OP_CLEANUPPAD},
    {NAME("cleanupret"), OP_CLEANUPRET},
};

static const OpcodeFlag flags[] = {
    {NAME("inbounds"), IR_INBOUNDS},
    {NAME("nuw"), IR_NO_UNSIGNED_WRAP},
    {NAME("nsw"), IR_NO_SIGNED_WRAP},
    {NAME("eq"), IR_IF_EQUAL},
    {NAME("ne"), IR_IF_UNEQUAL},
    {NAME("slt"), IR_SIGNED | IR_IF_LESS},
    {NAME("sle"), IR_SIGNED | IR_IF_LESS | IR_IF_EQUAL},
    {NAME("sgt"), IR_SIGNED | IR_IF_GREATER},
    {NAME("sge"), IR_SIGNED | IR_IF_GREATER | IR_IF_EQUAL},
    /* The "u" is for unsigned integers and for unordered floats. No integers are unordered. */
    {NAME("ult"), IR_IF_UNORDERED | IR_IF_LESS},
    {NAME("ule"), IR_IF_UNORDERED | IR_IF_LESS | IR_IF_EQUAL},
    {NAME("ugt"), IR_IF_UNORDERED | IR_IF_GREATER},
    {NAME("uge"), IR_IF_UNORDERED | IR_IF_GREATER | IR_IF_EQUAL},
    {NAME("ueq"), IR_IF_UNORDERED | IR_IF_EQUAL},
    {NAME("une"), IR_IF_UNORDERED | IR_IF_UNEQUAL},
    {NAME("uno"), IR_IF_UNORDERED},
    {NAME("olt"), IR_IF_LESS},
    {NAME("ole"), IR_IF_LESS | IR_IF_EQUAL},
    {NAME("ogt"), IR_IF_GREATER},
    {NAME("oge"), IR_IF_GREATER | IR_IF_EQUAL},
    {NAME("oeq"), IR_IF_EQUAL},
    {NAME("one"), IR_IF_UNEQUAL},
    {NAME("ord"), IR_IF_ORDERED},
    {NAME("true"), IR_IF_ORDERED | IR_IF_UNORDERED},
    {NAME("false")},
    {NAME("exact"), IR_EXACT},
    {NAME("volatile"), IR_VOLATILE},
    {NAME("atomic"), IR_ATOMIC},
    {NAME("fast"), IR_NO_NANS | IR_NO_INFINITIES | IR_NO_SIGNED_ZEROS},
    {NAME("ninf"), IR_NO_INFINITIES},
    {NAME("nnan"), IR_NO_NANS},
    {NAME("nsz"), IR_NO_SIGNED_ZEROS},
    {NAME("inalloca"), IR_INALLOCA},
    {NAME("nusw")},
    {NAME("nneg"), IR_NOT_NEGATIVE},
    {NAME("disjoint"), IR_DISJOINT},
    {NAME("samesign")},
};

static bool is_named(Str name, Str word)
{
    return name.len == word.len && name.ptr[0] == word.ptr[0] && str_eq(name, word);
}

const Opcode *opcode_find(Str word)
{
    for (const Opcode *opcode = opcodes; opcode < opcodes + COUNT_OF(opcodes); opcode++) {
        if (is_named(opcode->name, word))
            return opcode;
    }
    return NULL;
}

Str opcode_name(IrOp op)
{
    const Opcode *opcode = opcodes;
    while (opcode->op != op)
        opcode++;
    return opcode->name;
}

const OpcodeFlag *opcode_flag_find(Str word)
{
    for (const OpcodeFlag *flag = flags; flag < flags + COUNT_OF(flags); flag++) {
        if (is_named(flag->name, word))
            return flag;
    }
    return NULL;
}
