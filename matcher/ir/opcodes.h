/* The words that begin an instruction, and those that qualify it. */
#ifndef MATCHER_IR_OPCODES_H
#define MATCHER_IR_OPCODES_H
#include "base/str.h"

/* clang-format off */
typedef enum {
    OP_CALL, OP_INVOKE, OP_CALLBR,
    OP_RET, OP_BR, OP_SWITCH, OP_INDIRECTBR, OP_RESUME, OP_UNREACHABLE,
    OP_CATCHSWITCH, OP_CATCHRET, OP_CLEANUPRET, OP_CATCHPAD, OP_CLEANUPPAD, OP_LANDINGPAD,
    OP_ADD, OP_SUB, OP_MUL, OP_UDIV, OP_SDIV, OP_UREM, OP_SREM,
    OP_SHL, OP_LSHR, OP_ASHR, OP_AND, OP_OR, OP_XOR,
    OP_FADD, OP_FSUB, OP_FMUL, OP_FDIV, OP_FREM,
    OP_TRUNC, OP_ZEXT, OP_SEXT, OP_FPTRUNC, OP_FPEXT, OP_FPTOUI, OP_FPTOSI, OP_UITOFP, OP_SITOFP,
    OP_PTRTOINT, OP_PTRTOADDR, OP_INTTOPTR, OP_ADDRSPACECAST, OP_BITCAST,
    OP_ICMP, OP_FCMP, OP_FNEG, OP_PHI, OP_SELECT, OP_FREEZE, OP_VA_ARG,
    OP_ALLOCA, OP_LOAD, OP_STORE, OP_GETELEMENTPTR, OP_FENCE, OP_CMPXCHG, OP_ATOMICRMW,
    OP_EXTRACTVALUE, OP_INSERTVALUE, OP_EXTRACTELEMENT, OP_INSERTELEMENT, OP_SHUFFLEVECTOR,
} IrOp;
/* clang-format on */

static inline bool op_is_call(IrOp op)
{
    return op <= OP_CALLBR;
}
static inline bool op_ends_block(IrOp op)
{
    return op >= OP_INVOKE && op <= OP_CLEANUPRET;
}
/* Whether it belongs to the exception handling of Windows and WebAssembly. */
static inline bool op_is_funclet(IrOp op)
{
    return op >= OP_CATCHSWITCH && op <= OP_CLEANUPPAD;
}
static inline bool op_starts_with_type(IrOp op)
{
    return op != OP_UNREACHABLE && op != OP_FENCE && !op_is_funclet(op);
}
static inline bool op_is_binary(IrOp op)
{
    return op >= OP_ADD && op <= OP_FREM;
}
static inline bool op_is_division(IrOp op)
{
    return op >= OP_UDIV && op <= OP_SREM;
}
static inline bool op_is_shift(IrOp op)
{
    return op >= OP_SHL && op <= OP_ASHR;
}
static inline bool op_is_float_binary(IrOp op)
{
    return op >= OP_FADD && op <= OP_FREM;
}
static inline bool op_is_cast(IrOp op)
{
    return op >= OP_TRUNC && op <= OP_BITCAST;
}
static inline bool op_picks_lanes(IrOp op)
{
    return op >= OP_EXTRACTELEMENT && op <= OP_SHUFFLEVECTOR;
}

typedef struct {
    Str name;
    IrOp op;
} Opcode;

/* NULL if `word`, which must not be empty, is no opcode. */
const Opcode *opcode_find(Str word);
Str opcode_name(IrOp op);

/* A comparison's predicate is the set of outcomes for which it holds, with IR_SIGNED if it orders
 * integers by their signed values. */
enum {
    IR_IF_EQUAL = 1 << 0,
    IR_IF_GREATER = 1 << 1,
    IR_IF_LESS = 1 << 2,
    IR_IF_UNORDERED = 1 << 3,
    IR_SIGNED = 1 << 4,
    IR_IF_UNEQUAL = IR_IF_GREATER | IR_IF_LESS,
    IR_IF_ORDERED = IR_IF_UNEQUAL | IR_IF_EQUAL,
    IR_PREDICATE = IR_IF_ORDERED | IR_IF_UNORDERED | IR_SIGNED,

    IR_NO_UNSIGNED_WRAP = 1 << 5,
    IR_NO_SIGNED_WRAP = 1 << 6,
    IR_INBOUNDS = 1 << 7,
    IR_EXACT = 1 << 8,
    IR_VOLATILE = 1 << 9,
    IR_ATOMIC = 1 << 10,
    IR_UNORDERED_ATOMIC = 1 << 11,
    IR_NO_NANS = 1 << 12,
    IR_NO_SIGNED_ZEROS = 1 << 13,
    IR_NOT_NULL = 1 << 14, /* A load with !nonnull. */
    IR_INALLOCA = 1 << 15,
    IR_OPERAND_BUNDLE = 1 << 16, /* A call with one that may stand for an effect. */
    IR_NO_INFINITIES = 1 << 17,
    IR_DISJOINT = 1 << 18,
    IR_NOT_NEGATIVE = 1 << 19,
    /* Never written. LLVM may have made a constant of this copy or, of a call, have dropped it. */
    IR_IN_DOUBT = 1 << 20,
};

typedef struct {
    Str name;
    unsigned flags; /* 0 if nothing here depends on the word. */
} OpcodeFlag;

/* NULL if the word is none of those that may follow an opcode. */
const OpcodeFlag *opcode_flag_find(Str word);
#endif
