/* Types, with their sizes under a module's data layout. Equal types are one object, and a named
 * struct equals the struct that it stands for. */
#ifndef MATCHER_IR_TYPES_H
#define MATCHER_IR_TYPES_H
#include "base/map.h"

typedef enum {
    IR_TYPE_VOID,
    IR_TYPE_INTEGER,
    IR_TYPE_FLOAT,
    IR_TYPE_POINTER,
    IR_TYPE_ARRAY,
    IR_TYPE_VECTOR,
    IR_TYPE_STRUCT,
    IR_TYPE_FUNCTION,
    IR_TYPE_OTHER, /* A label, token, opaque struct, scalable vector or the like. */
} IrTypeKind;

typedef struct IrType IrType;
typedef VEC(const IrType *) IrTypes;
struct IrType {
    IrTypeKind kind;
    uint32_t bits; /* Of an integer, float or pointer. */
    uint32_t address_space;
    bool is_packed, is_variadic;
    bool is_exotic; /* bfloat or ppc_fp128, which share their widths with other floats. */
    uint64_t count;
    const IrType *element; /* Of an array or vector; the result of a function. */
    IrTypes members;       /* Of a struct; the parameters of a function. */

    /* Filled by `ir_type`. The size includes padding. */
    bool is_sized;
    uint64_t size, alignment, *member_offsets;
};

typedef struct {
    Arena *arena;
    StrMap types;
    bool is_big_endian;
    IdMap pointer_bits, pointer_alignments;                      /* By address space. */
    IdMap integer_alignments, float_alignments, native_integers; /* By width. */
} IrTypeTable;

/* `layout` is the text of a "target datalayout". */
IrTypeTable ir_type_table_new(Arena *arena, Str layout);

/* The one object for the type that `description` describes. It keeps `members`. */
const IrType *ir_type(IrTypeTable *table, IrType description);
const IrType *ir_integer_type(IrTypeTable *table, uint32_t bits);
const IrType *ir_pointer_type(IrTypeTable *table, uint32_t address_space);

/* The type of one element of an array, vector or struct, or NULL if there is none such. */
const IrType *ir_type_member(const IrType *type, uint64_t index);

/* The type of a vector's lanes; any other type is its own. */
static inline const IrType *ir_lane_type(const IrType *type)
{
    return type->kind == IR_TYPE_VECTOR ? type->element : type;
}

static inline bool ir_is_float_or_double(const IrType *type)
{
    return type->kind == IR_TYPE_FLOAT && (type->bits == 32 || type->bits == 64);
}

/* Whether the layout lists integers of this width as fitting a register. */
static inline bool ir_is_native_integer(const IrTypeTable *table, uint32_t bits)
{
    return idmap_find(&table->native_integers, bits) != NULL;
}
#endif
