/* One x86-64 instruction as LLVM's disassembler spells it. */
#ifndef MATCHER_PROFGEN_INSTRUCTION_TEXT_H
#define MATCHER_PROFGEN_INSTRUCTION_TEXT_H
#include "base/buf.h"

typedef enum { SYNTAX_ATT, SYNTAX_INTEL } AssemblySyntax;

/* Adds a tab, the mnemonic and, after another tab, any operands. */
void instruction_add_text(Buf *out, Str bytes, uint64_t address, AssemblySyntax syntax);
#endif
