/* LLVM's name for an instruction, which often is not Zydis's. */
#ifndef MATCHER_PROFGEN_MNEMONIC_H
#define MATCHER_PROFGEN_MNEMONIC_H
#include "matcher/profgen/instruction_text.h"

#include <Zydis/Zydis.h>

typedef struct {
    ZydisDecodedInstruction info;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
} DecodedInstruction;

/* Returns true if the name includes the last operand, as "cmpltsd" does. */
bool mnemonic_add(Buf *out, const DecodedInstruction *instruction, AssemblySyntax syntax);
#endif
