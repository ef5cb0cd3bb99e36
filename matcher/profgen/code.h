/* The instructions of a binary. Everything after the script reader refers to instructions by
 * their ids, which rise with their addresses. */
#ifndef MATCHER_PROFGEN_CODE_H
#define MATCHER_PROFGEN_CODE_H
#include "matcher/profgen/functions.h"

typedef uint32_t InstructionId;

/* Stands for every address at which no instruction of the binary starts. */
enum { EXTERNAL = 0, EXTERNAL_ADDRESS = 1 };
#define NO_INSTRUCTION UINT32_MAX

/* The most bytes of code. */
#define CODE_MAX_BYTES (UINT64_C(1) << 31)

typedef enum __attribute__((packed)) {
    FLOW_ONWARD,
    FLOW_CALL,
    FLOW_RETURN,
    FLOW_JUMP,
    FLOW_INDIRECT_JUMP,
    FLOW_CONDITIONAL_JUMP,
} Flow;

typedef struct {
    uint64_t address;
    uint32_t exits_before; /* Calls, returns and direct jumps among the earlier instructions. */
    Flow flow;
    uint8_t length;
    bool in_prologue_or_epilogue; /* There the frame pointer is the caller's. */
} Instruction;

/* For 32 bytes of code: those that start an instruction, and the id of the first of them. */
typedef struct {
    uint32_t starts;
    InstructionId first;
} CodeBlock;

typedef struct {
    uint64_t address, size;
    const char *bytes;
    CodeBlock *blocks;
} CodeSpan;

typedef struct {
    VEC(Instruction) instructions; /* By id; the first is EXTERNAL. */
    VEC(CodeSpan) spans;           /* By address. */
} Code;

/* Decodes from each symbol to the next. As in LLVM, the PLT is left out. */
bool code_decode(Arena *arena, const Image *image, const Functions *functions, Code *code,
                 Warnings warnings);

/* EXTERNAL unless an instruction starts at the address. */
InstructionId code_find(const Code *code, uint64_t address);
/* Whether the address lies in a section that was decoded. */
bool code_contains(const Code *code, uint64_t address);
/* The first instruction at or after the address; one more than the last id if there is none. */
InstructionId code_first_from(const Code *code, uint64_t address);

typedef struct {
    InstructionId first, end; /* The end is excluded. */
} InstructionRun;

typedef VEC(InstructionRun) InstructionRuns;

/* The instructions that start from one address up to, but without, the other. */
static inline InstructionRun code_between(const Code *code, uint64_t start, uint64_t end)
{
    return (InstructionRun){code_first_from(code, start), code_first_from(code, end)};
}

Str code_bytes(const Code *code, InstructionId id);

/* Where a direct call or jump goes; EXTERNAL for any other instruction. */
InstructionId code_direct_target(const Code *code, InstructionId id);

static inline uint64_t code_address(const Code *code, InstructionId id)
{
    return code->instructions.items[id].address;
}

static inline Flow code_flow(const Code *code, InstructionId id)
{
    return code->instructions.items[id].flow;
}

/* The call that returns to `id`, or NO_INSTRUCTION. External code is returned to by itself. */
static inline InstructionId code_call_before(const Code *code, InstructionId id)
{
    if (id == EXTERNAL)
        return EXTERNAL;
    return code_flow(code, id - 1) == FLOW_CALL ? id - 1 : NO_INSTRUCTION;
}

/* Whether execution can run from `first` to `last` without taking a branch. */
static inline bool code_is_straight(const Code *code, InstructionId first, InstructionId last)
{
    const Instruction *all = code->instructions.items;
    return first != EXTERNAL && first <= last && all[first].exits_before == all[last].exits_before;
}
#endif
