/* A module's code in full: instructions with their operands and types, in blocks. Unlike the
 * module, it may be changed, and so belongs to one thread. Pseudo probes and debug intrinsics are
 * left out, and only calls have locations. code_reader.h fills it on demand. */
#ifndef MATCHER_IR_CODE_H
#define MATCHER_IR_CODE_H
#include "matcher/ir/module.h"
#include "matcher/ir/types.h"

typedef unsigned __int128 IrUnsigned;
typedef __int128 IrSigned;
enum { IR_MAX_INTEGER_BITS = 128, IR_MAX_LANES = 1024 }; /* Of constants that are computed. */

typedef struct IrValue IrValue;
typedef struct IrBlock IrBlock;
typedef struct IrGlobal IrGlobal;
typedef VEC(IrValue *) IrValues;
typedef VEC(IrBlock *) IrBlocks;

/* The attributes of a function or a call, as far as they are yes or no. */
enum {
    IR_NO_INLINE = 1 << 0,
    IR_ALWAYS_INLINE = 1 << 1,
    IR_INLINE_HINT = 1 << 2,
    IR_NO_OPTIMIZE = 1 << 3,
    IR_OPTIMIZE_SIZE = 1 << 4,
    IR_MINIMIZE_SIZE = 1 << 5,
    IR_NO_UNWIND = 1 << 6,
    IR_WILL_RETURN = 1 << 7,
    IR_ONLY_READS = 1 << 8,
    IR_RETURNS_TWICE = 1 << 9,
    IR_NO_DUPLICATE = 1 << 10,
    IR_NO_BUILTIN = 1 << 11,
    IR_NULL_IS_VALID = 1 << 12,
    IR_NO_JUMP_TABLES = 1 << 13,
    IR_COLD_CONVENTION = 1 << 14,
    IR_RESULT_NOT_NULL = 1 << 15,
    IR_RESULT_FINITE = 1 << 16, /* Any `nofpclass`. */
    IR_DICTATES_COST = 1 << 17, /* "function-inline-cost" and its kin. */
};

/* The integers from `low` up to before `high`, which may wrap around. */
typedef struct {
    IrUnsigned low, high;
} IrRange;

/* The attributes of a parameter or an argument. */
typedef struct {
    bool is_not_null, is_dereferenceable, has_no_alias;
    bool is_defined;           /* noundef */
    bool is_finite;            /* Any `nofpclass`. */
    const IrRange *range;      /* May be NULL. */
    const IrType *copied_type; /* Of `byval`; otherwise NULL. */
    Str name;                  /* Of a parameter, with its "%"; may be empty. */
} IrParameter;
typedef VEC(IrParameter) IrParameters;

typedef struct {
    const IrLocation *location; /* May be NULL. */
    unsigned traits;
    IrParameters arguments;
    bool has_share;
    float share; /* Of its probe's count, once that is no longer what the location says. */
    VEC(const IrGlobal *) promoted; /* Targets for which a direct call was split off this one. */
} IrCallSite;

typedef enum {
    IR_ARGUMENT,
    IR_INSTRUCTION,
    IR_ASSEMBLY, /* The callee of inline assembly. */
    /* The constants. Equal ones are one object, except for strings and some opaque ones. */
    IR_INTEGER,
    IR_REAL,    /* Of a type other than float and double: only a short number. */
    IR_ADDRESS, /* `offset` bytes past `global`, or past null. As an integer, it has a global. */
    IR_UNDEF,
    IR_POISON,
    IR_ZEROS, /* Of an aggregate, a vector or an integer that is too wide. */
    IR_BYTES,
    IR_AGGREGATE, /* Of its operands. */
    IR_OPAQUE,    /* A constant whose value is not computed. */
} IrValueKind;

struct IrValue {
    IrValueKind kind : 8;
    IrOp op : 8;
    unsigned flags;  /* From opcodes.h. */
    uint32_t number; /* Of an argument or instruction: below its function's `value_count`. */
    const IrType *type;
    IrValue *replacement; /* What its users use in its place. Read them with `ir_operand`. */
    /* A call's are its arguments and then its callee; a switch's, its condition and then its cases.
     * The indices of extractvalue and insertvalue are integer operands. */
    IrValues operands;
    union {
        IrUnsigned integer; /* With no bit set beyond the type's. */
        double real;
        Str bytes; /* Of an opaque constant: how it is written, or empty. */
        struct {
            IrGlobal *global;
            int64_t offset;
        };
        const IrParameter *parameter; /* Of an argument. */
        struct {
            IrBlock *block; /* NULL once the instruction is removed. */
            IrValue *previous, *next;
            /* The successors, a switch's default first; or where each operand of a phi is from. */
            IrBlocks targets;
            /* What an alloca holds, a getelementptr steps over, or a call takes its callee for. */
            const IrType *operand_type;
            IrCallSite *call;
            const IrRange *range; /* Of what a load or a call gives. May be NULL. */
        };
    };
};

/* Its last instruction ends it. */
struct IrBlock {
    IrBlock *previous, *next;
    IrValue *first, *last;
    uint32_t number; /* Below its function's `block_count`. */
    uint32_t size;   /* How many instructions it has. */
    /* As of the last `ir_count_edges`: how many lead here, and the instruction of one of them. */
    uint32_t edges;
    const IrValue *entered_by;
};

typedef struct {
    IrBlock *first, *last;
} IrBlockList;

typedef struct {
    IrGlobal *function;
    IrValues arguments;
    IrBlockList blocks;
    uint32_t value_count, block_count; /* Of all that it ever had. */
    Str inexact; /* Why it may not be what LLVM would have made of it; empty if it is. */
} IrBody;

/* A function, variable or alias. */
struct IrGlobal {
    Str name;
    const IrConstant *constant; /* NULL for an intrinsic that the module does not mention. */
    const IrFunction *function; /* NULL unless the module declares it as one. */
    const IrType *type;         /* Of the function, or of what the variable holds. */
    bool is_local, is_alias, is_constant;
    bool is_in_same_image;        /* dso_local */
    bool is_interposable;         /* The linker or the loader may choose another definition. */
    bool may_be_null;             /* extern_weak */
    bool may_be_merged;           /* unnamed_addr */
    const char *initializer_text; /* These two are for `ir_code_initializer`. */
    IrValue *initializer;

    unsigned traits;
    const IrRange *result_range; /* May be NULL. */
    IrParameters parameters;
    const IrConstant *personality;
    IrBody *body; /* For `ir_code_body`. */
};

typedef struct {
    Arena *arena;
    const IrModule *module;
    Diag *diag;
    IrTypeTable types;
    StrMap named_types, constants, intrinsics;
    bool folds_freely; /* Also computes the intrinsics that LLVM may leave alone. */
    IdMap globals;     /* By the index of their IrConstant. */
} IrCode;

#define ir_each_block(block, list) for (IrBlock *block = (list)->first; block; block = block->next)

/* The body may remove `value`, but no other instruction. */
#define ir_each_instruction(value, block)                       \
    for (IrValue *value = (block)->first, *value##_next = NULL; \
         value && (value##_next = value->next, true); value = value##_next)

static inline bool ir_is_constant(const IrValue *value)
{
    return value->kind >= IR_INTEGER;
}

static inline bool ir_is_op(const IrValue *value, IrOp op)
{
    return value->kind == IR_INSTRUCTION && value->op == op;
}

static inline bool ir_is_call(const IrValue *value)
{
    return value->kind == IR_INSTRUCTION && op_is_call(value->op);
}

static inline IrValue *ir_current(IrValue *value)
{
    while (value->replacement)
        value = value->replacement;
    return value;
}

static inline IrValue *ir_operand(const IrValue *user, size_t index)
{
    return user->operands.items[index] = ir_current(user->operands.items[index]);
}

static inline size_t ir_argument_count(const IrValue *call)
{
    return call->operands.len - 1;
}

/* Keeps the first reason that is not empty. */
static inline void ir_note_inexact(IrBody *body, Str reason)
{
    if (body->inexact.len == 0)
        body->inexact = reason;
}

/* The function that `callee` is, if it is one of the call's own type. */
IrGlobal *ir_function_for_call(const IrValue *call, const IrValue *callee);

bool ir_has_operand_in_doubt(const IrValue *user);

/* NULL unless `value` is a direct call. */
IrGlobal *ir_callee(const IrValue *value);

/* Those of the call and of its callee together. */
unsigned ir_call_traits(const IrValue *call);
IrParameter ir_call_argument(const IrValue *call, size_t index);

/* Where a branch or a switch leads, if `condition` is an integer. Otherwise, and for any other
 * instruction, NULL. `condition` may be NULL. */
IrBlock *ir_taken_target(const IrValue *end, const IrValue *condition);

/* What a getelementptr adds to its base. */
typedef struct {
    bool is_known; /* False for a vector of addresses, or a type without a size. */
    uint64_t constant;
    size_t variable_count;
    uint64_t variable_stride; /* Of the last index that is no integer. */
} IrOffset;

/* `operands` are the base and then the indices. */
IrOffset ir_offset(const IrType *stepped, IrValue *const *operands, size_t count);

/* The instruction's operands as they are now. */
IrValue *const *ir_operands(const IrValue *user);
#endif
