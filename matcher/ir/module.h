/* What profile matching needs of an LLVM module: functions, their calls and the calls' debug
 * locations. Names are decoded. A module never changes once read, so threads may share it. */
#ifndef MATCHER_IR_MODULE_H
#define MATCHER_IR_MODULE_H
#include "base/diag.h"
#include "base/file.h"
#include "base/map.h"
#include "matcher/ir/opcodes.h"

typedef struct {
    Str name, directory;
} IrFile;

typedef struct {
    Str name;           /* The linkage name, or the source name if there is none. */
    const IrFile *file; /* Never NULL; its name may be empty. */
    uint32_t line;
    uint32_t scope_line; /* Of the body's opening brace, where the prologue lies; or 0. */
} IrSubprogram;

typedef struct {
    const IrSubprogram *subprogram;
    const IrFile *file;     /* Never NULL. */
    uint32_t discriminator; /* As written; 0 unless the scope is a DILexicalBlockFile. */
} IrScope;

/* One frame. `inlined_at` leads outwards, and the chain always ends. */
typedef struct IrLocation IrLocation;
struct IrLocation {
    const IrScope *scope;
    const IrLocation *inlined_at;
    uint32_t line, column;
};

typedef VEC(const IrLocation *) IrLocations;

typedef struct IrFunction IrFunction;

/* A global, or an aggregate or expression that mentions one. Equal constants are one object. */
typedef struct IrConstant IrConstant;
typedef VEC(const IrConstant *) IrConstants;
struct IrConstant {
    const IrFunction *function; /* NULL unless the constant is itself a function. */
    IrConstants operands;       /* Of a variable or an alias: its initialiser or target. */
    bool has_block_address;     /* Of a function: `blockaddress` names one of its blocks. */
    size_t index;               /* Below the module's `constant_count`. */
    const char *text;           /* Of a global: its statement, from the linkage on. */
};

typedef enum {
    IR_CALL_DIRECT,   /* To a function of the call's own type. */
    IR_CALL_INDIRECT, /* To a pointer, an alias, inline assembly or a function of another type. */
    IR_CALL_PROBE,    /* To llvm.pseudoprobe. Calls to other intrinsics are not kept. */
} IrCallKind;

typedef struct {
    const IrFunction *callee;   /* NULL unless the call is direct. */
    const IrLocation *location; /* NULL without debug information. */
    IrCallKind kind : 8;
    IrOp opcode : 8;
    uint32_t probe_id;
} IrCall;

typedef struct {
    const IrCall *items;
    size_t len;
} IrCalls;

typedef enum {
    IR_LINKAGE_EXTERNAL,
    IR_LINKAGE_LOCAL,  /* private, internal */
    IR_LINKAGE_SHARED, /* linkonce, weak and the like: other modules may define it too */
    IR_LINKAGE_AVAILABLE_EXTERNALLY,
} IrLinkage;

/* `"key"="value"`, `"key"`, or a keyword such as noinline. The value of `memory(read)` is "(read)".
 */
typedef struct {
    Str key, value;
} IrAttribute;
typedef VEC(IrAttribute) IrAttributes;

struct IrFunction {
    Str name;     /* Empty for a numbered function. */
    Str type;     /* Without spaces or attributes, every pointer opaque: "ptr(i64,ptr,...)". */
    size_t index; /* In the module's `functions`. */
    const IrConstant *global, *personality; /* The second may be NULL. */
    const char *body_text;                  /* From the opening brace on. */
    IrLinkage linkage;
    bool is_definition;
    uint32_t block_count;
    const IrSubprogram *subprogram; /* Of a definition; NULL without debug information. */
    VEC(const IrAttributes *) attribute_groups; /* For `ir_function_attribute`. */
    IrCalls calls;                              /* In text order. */
    /* The instructions' constant operands in order, with repeats. A direct call's callee is not
     * among them; that of an indirect call follows its arguments. */
    IrConstants operands;
};

typedef struct {
    uint64_t guid, checksum;
    Str name;
} IrProbeDescriptor;

typedef struct {
    uint64_t cutoff, min_count;
} IrProfileCutoff;

typedef struct {
    Source source;               /* Named by the path as typed, or "<stdin>". */
    Str source_filename;         /* Empty if the module names none. */
    unsigned size_bits;          /* The width of size_t on the target. */
    FileView file;               /* For `ir_module_release`. */
    VEC(IrFunction *) functions; /* Definitions and declarations, in text order. */
    StrMap globals;              /* The IrConstant of each global that has a name. */
    IdMap numbered_globals;      /* The same for the others. */

    /* For reading a function's code later. */
    Str triple, data_layout; /* Empty if the module names none. */
    StrMap type_texts;       /* By name: what follows the word "type". */
    IdMap number_tuples;     /* The text of each `!N` that may be a list of integers. */
    IdMap attribute_groups;  /* The IrAttributes of each "#N". */

    IrConstants initializers;  /* Of the variables, in text order. */
    IrConstants alias_targets; /* Of the aliases that are not local, in text order. */
    size_t constant_count;

    /* With IR_READ_INLININGS: one frame for each inlined copy of a function, even one that left no
     * call behind. Each has an `inlined_at`. */
    IrLocations inlinings;
    IrLocations locations; /* With IR_READ_INLININGS: every location, of whatever it may be. */
    /* With IR_READ_INSTRUCTIONS: those of the instructions but for calls, phis and `br`. */
    IrLocations instruction_locations;

    bool has_probe_descriptors; /* Whether !llvm.pseudo_probe_desc is there, even empty. */
    VEC(IrProbeDescriptor) probe_descriptors;
    VEC(IrProfileCutoff) profile_cutoffs; /* Of the flag "ProfileSummary", if there is one. */
    StrMap flags;           /* The `number` of each module flag whose value is an integer. */
    StrMap named_metadata;  /* A set of names, without their "!". */
    uint64_t next_metadata; /* One more than the highest `!N` defined. */
} IrModule;

/* The definition or declaration of that name, or NULL. */
const IrFunction *ir_module_function(const IrModule *module, Str name);

/* The last attribute with that key, or NULL. */
const IrAttribute *ir_attribute_find(const IrAttributes *attributes, Str key);

/* Whether the function has the attribute. `value` may be NULL. */
bool ir_function_attribute(const IrFunction *function, Str key, Str *value);

/* The location's distance from the start of its function, as profiles record it. */
static inline uint32_t ir_line_offset(const IrLocation *location)
{
    return (location->line - location->scope->subprogram->line) & 0xffff;
}
#endif
