/* The words that begin an instruction. */
#ifndef MATCHER_IR_OPCODES_H
#define MATCHER_IR_OPCODES_H
#include "matcher/ir/module.h"

typedef struct {
    Str name;
    bool is_call, ends_block;
    bool lists_operands; /* Its square brackets hold operands, and are no array. */
    IrCallOpcode call_opcode;
} Opcode;

/* NULL if `word`, which must not be empty, is no opcode. */
const Opcode *opcode_find(Str word);
#endif
