/* Which function each address belongs to, by DWARF and, where that is silent, by the symbols. */
#ifndef MATCHER_PROFGEN_FUNCTIONS_H
#define MATCHER_PROFGEN_FUNCTIONS_H
#include "base/map.h"
#include "matcher/dwarf/subprograms.h"
#include "matcher/profgen/image.h"
#include "matcher/profgen/warnings.h"

/* There is one for each name. */
typedef struct {
    Str name;
    uint32_t number;      /* Counts from 0, in the order of the table's `by_name`. */
    VEC(uint64_t) starts; /* Of its ranges, with those that another function keeps. */
    bool from_symbol;     /* DWARF lacks some part of it. */
    bool has_other_name;  /* A symbol calls it something else. */
    bool sampled;         /* Some count or context names one of its instructions. */
} BinaryFunction;

static inline bool function_is_recovered(const BinaryFunction *function)
{
    return function->from_symbol || function->has_other_name;
}

/* A function that the compiler has split has several. */
typedef struct {
    uint64_t start, end; /* The end is excluded. */
    BinaryFunction *function;
    const Subprogram *subprogram; /* NULL if only a symbol describes it. */
    bool is_entry;
} FunctionRange;

typedef struct {
    StrMap by_name;
    VEC(FunctionRange) ranges; /* By start; no two start together. */
} Functions;

/* Without `use_symbols`, the symbols only tell which ranges are entries. */
Functions functions_build(Arena *arena, const Image *image, Subprograms subprograms,
                          bool use_symbols, Warnings warnings);
void functions_warn_of_missing_entries(const Functions *functions, Warnings warnings);

/* Each gives NULL if there is none. */
FunctionRange *functions_range_at(const Functions *functions, uint64_t address);
FunctionRange *functions_range_from(const Functions *functions, uint64_t start);

/* The name that DWARF and the probes have for a symbol's function. Empty for other symbols. */
Str functions_source_name(const Symbol *symbol);

/* The name as profiles have it: without the suffixes of ThinLTO and of partial inlining. */
Str functions_profile_name(Str name);
#endif
