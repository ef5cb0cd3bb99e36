/* What the parts of the code reader share. A function that gives false or NULL has reported an
 * error. */
#ifndef MATCHER_IR_CODE_PARSER_H
#define MATCHER_IR_CODE_PARSER_H
#include "matcher/ir/code_reader.h"
#include "matcher/ir/parser.h"

/* A value or a block of the function, which may be used before it is defined. */
typedef struct {
    IrValue *value;
    IrBlock *block;
    Str first_use;
    bool is_defined;
} Local;

typedef struct {
    Parser text;
    IrCode *code;

    /* While a body is read. */
    IrBody *body;
    StrMap named_locals;
    IdMap numbered_locals;
    VEC(Local *) locals;
    uint64_t next_number; /* Of a value or block that has no name. */
    size_t next_call;     /* Among the function's `calls`. */
} CodeParser;

/* Allocates all in the code's arena. */
CodeParser code_parser_at(IrCode *code, const char *text);

const IrType *code_read_type(CodeParser *parser);
IrValue *code_read_constant(CodeParser *parser, const IrType *type);

/* A constant or a local. */
IrValue *code_read_value(CodeParser *parser, const IrType *type);
/* Reads "%name", after the word "label" or in a phi. */
IrBlock *code_read_block_name(CodeParser *parser);

/* Reads the words between an opcode, or a "define", and the type. Gives an instruction's flags, or
 * the traits of a call or function. */
bool code_read_flags(CodeParser *parser, unsigned *flags);
bool code_read_result_attributes(CodeParser *parser, unsigned *traits, const IrRange **range);

/* Reads the first range in the node that follows "!range". Leaves `range` alone if there is none.
 */
bool code_read_range_node(CodeParser *parser, NodeRef node, const IrRange **range);

/* Reads the attributes between a parameter's type and its name or value. */
bool code_read_parameter_attributes(CodeParser *parser, IrParameter *parameter);
unsigned code_traits_of(const IrAttributes *attributes);

/* Reads one instruction from its opcode on. Leaves `instruction` NULL for one that is not kept. */
bool code_read_instruction(CodeParser *parser, IrValue **instruction);
#endif
