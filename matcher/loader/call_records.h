/* Finds what a function's record says of a call, which may lie in code that was inlined. */
#ifndef MATCHER_LOADER_CALL_RECORDS_H
#define MATCHER_LOADER_CALL_RECORDS_H
#include "matcher/ir/code.h"
#include "matcher/loader/function_records.h"

typedef struct {
    Arena *arena;
    const FunctionRecords *all;
    FunctionRecord record;
    IrLocations frames; /* Room for those of one call. */
} CallRecords;

/* For an indirect call, the largest inlinee of its site. NULL if there is none. */
const SampleRecord *call_records_inlinee(CallRecords *records, const IrValue *call);

/* How often the inlinee was probably entered. */
uint64_t call_records_entries(const CallRecords *records, const SampleRecord *inlinee);

typedef struct {
    uint64_t entries, guid;
    const SampleRecord *record;
} CallTarget;

typedef struct {
    VEC(CallTarget) inlinees; /* The most entered first. */
    uint64_t calls;           /* Of all targets, inlined or not. */
} CallTargets;

/* The call must have an inlinee. */
CallTargets call_records_targets(CallRecords *records, const IrValue *call);
#endif
