#include "matcher/ir/opcodes.h"

#define NAME(literal)                  \
    {                                  \
        (literal), sizeof(literal) - 1 \
    }

/* In each table the most frequent come first. */
static const Opcode special_opcodes[] = {
    {NAME("call"), .is_call = true},
    {NAME("br"), .ends_block = true},
    {NAME("phi"), .lists_operands = true},
    {NAME("ret"), .ends_block = true},
    {NAME("invoke"), .is_call = true, .ends_block = true, .call_opcode = IR_OPCODE_INVOKE},
    {NAME("unreachable"), .ends_block = true},
    {NAME("switch"), .ends_block = true, .lists_operands = true},
    {NAME("resume"), .ends_block = true},
    {NAME("indirectbr"), .ends_block = true},
    {NAME("callbr"), .is_call = true, .ends_block = true, .call_opcode = IR_OPCODE_CALLBR},
    {NAME("catchswitch"), .ends_block = true},
    {NAME("catchpad"), .lists_operands = true},
    {NAME("catchret"), .ends_block = true},
    {NAME("cleanuppad"), .lists_operands = true},
    {NAME("cleanupret"), .ends_block = true},
};

static const Opcode plain_opcodes[] = {
    {NAME("load")},          {NAME("store")},         {NAME("getelementptr")},
    {NAME("icmp")},          {NAME("add")},           {NAME("alloca")},
    {NAME("bitcast")},       {NAME("select")},        {NAME("zext")},
    {NAME("sub")},           {NAME("and")},           {NAME("or")},
    {NAME("xor")},           {NAME("mul")},           {NAME("shl")},
    {NAME("lshr")},          {NAME("ashr")},          {NAME("sext")},
    {NAME("trunc")},         {NAME("ptrtoint")},      {NAME("inttoptr")},
    {NAME("extractvalue")},  {NAME("insertvalue")},   {NAME("landingpad")},
    {NAME("udiv")},          {NAME("sdiv")},          {NAME("urem")},
    {NAME("srem")},          {NAME("fadd")},          {NAME("fsub")},
    {NAME("fmul")},          {NAME("fdiv")},          {NAME("frem")},
    {NAME("fneg")},          {NAME("fcmp")},          {NAME("fptrunc")},
    {NAME("fpext")},         {NAME("fptoui")},        {NAME("fptosi")},
    {NAME("uitofp")},        {NAME("sitofp")},        {NAME("extractelement")},
    {NAME("insertelement")}, {NAME("shufflevector")}, {NAME("freeze")},
    {NAME("atomicrmw")},     {NAME("cmpxchg")},       {NAME("fence")},
    {NAME("addrspacecast")}, {NAME("ptrtoaddr")},     {NAME("va_arg")},
};

static const Opcode *find_among(const Opcode *opcodes, size_t count, Str word)
{
    for (const Opcode *opcode = opcodes; opcode < opcodes + count; opcode++) {
        if (opcode->name.len == word.len && opcode->name.ptr[0] == word.ptr[0] &&
            str_eq(opcode->name, word))
            return opcode;
    }
    return NULL;
}

const Opcode *opcode_find(Str word)
{
    const Opcode *special = find_among(special_opcodes, COUNT_OF(special_opcodes), word);
    return special ? special : find_among(plain_opcodes, COUNT_OF(plain_opcodes), word);
}
