/* The record that each function is loaded with. Callers come first, and what they did not inline
 * is added to the callee's own record. */
#ifndef MATCHER_LOADER_FUNCTION_RECORDS_H
#define MATCHER_LOADER_FUNCTION_RECORDS_H
#include "matcher/loader/contexts.h"
#include "matcher/stale/match.h"

typedef struct {
    Arena *arena;
    const LoadedProfile *profile;
    SampleLookup lookup;
    Contexts *contexts; /* NULL unless the profile has them. */
    IdMap merged;       /* By the address of a function's own record, or the key of its name. */
    IdMap given_back;   /* A set of the addresses of inlinees. */
} FunctionRecords;

typedef struct {
    const SampleRecord *root; /* NULL if the function has none. */
    /* If others were merged into it: a set of the addresses of the parts that it had before. */
    const IdMap *original_parts;
} FunctionRecord;

FunctionRecords function_records_new(Arena *arena, SampleMatch *match);

/* The record of a context profile is put together in `scratch`. */
FunctionRecord function_records_take(FunctionRecords *records, Arena *scratch,
                                     const ModuleFunction *function);

/* The inlinee of a call that was not inlined. */
typedef struct {
    const ModuleFunction *callee;
    const SampleRecord *record;
} Leftover;
typedef VEC(Leftover) Leftovers;

/* Adds each inlinee to the record of its callee, in order, unless it was added before. They are
 * parts of `root`, the record of `caller`. */
void function_records_give_back(FunctionRecords *records, Arena *scratch, const IrFunction *caller,
                                const SampleRecord *root, Leftovers leftovers);
#endif
