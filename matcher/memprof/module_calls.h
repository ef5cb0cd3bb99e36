/* The calls of a module as MemProf sees them: which ones allocate, and their inline stacks. */
#ifndef MATCHER_MEMPROF_MODULE_CALLS_H
#define MATCHER_MEMPROF_MODULE_CALLS_H
#include "matcher/ir/module.h"
#include "matcher/memprof/stack.h"

/* Keeps the GUIDs that it has worked out, so one thread uses it at a time. */
typedef struct {
    Arena *arena;
    const IrModule *module;
    bool rehint;    /* Whether an operator new that already has a hint counts as an allocation. */
    IdMap guids[2]; /* By the name's address: exact, then trimmed. */
    VEC(MemprofFrame) chain;
} MemprofCalls;

/* Whether the call is to an operator new that LLVM can give a hint. */
bool memprof_is_allocation(const MemprofCalls *calls, const IrCall *call);

/* `name` must be the field of an IrFunction or an IrSubprogram. */
uint64_t memprof_exact_guid(MemprofCalls *calls, const Str *name);
uint64_t memprof_trimmed_guid(MemprofCalls *calls, const Str *name);

/* The call's frames under their exact GUIDs; none if it has no location or is a probe. Valid until
 * the next use of this function. */
MemprofStack memprof_chain(MemprofCalls *calls, const IrCall *call, bool with_columns);
#endif
