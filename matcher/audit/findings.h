/* What an audit of either kind of profile finds. Each sample or byte of the profile is counted
 * once: under a function or under an unmatched entry. */
#ifndef MATCHER_AUDIT_FINDINGS_H
#define MATCHER_AUDIT_FINDINGS_H
#include "base/saturate.h"
#include "matcher/ir/module.h"

typedef struct {
    /* The modules are as the compiler has them when it matches. Only then is it known what it
     * applies, and only then do the next three count. */
    bool at_matching_point;
    bool salvages_sites, salvages_names;
    bool inlines_across_modules;
    bool is_flow_sensitive; /* The modules are built with -enable-fs-discriminator. */
    bool keeps_lines;       /* Whether to count by source line too. */
} AuditSettings;

/* What has become of a part of the profile, from best to worst. */
typedef enum { FATE_FRESH, FATE_RECOVERED, FATE_UNCHECKED, FATE_LOST, FATE_COUNT } Fate;

/* What is in `total` and neither recovered nor lost is fresh. `unchecked` is not in it. */
typedef struct {
    uint64_t total, recovered, lost, unchecked;
} FateCounts;

void counts_add(FateCounts *counts, Fate fate, uint64_t amount);
uint64_t counts_at_risk(FateCounts counts);
uint64_t counts_fresh(FateCounts counts);

/* Adds to the FateCounts that the map has for the source line. Line 0 stands for no line. */
void counts_add_on_line(Arena *arena, IdMap *lines, uint32_t line, Fate fate, uint64_t amount);

/* Keeps the better of `fate` and the one that the map has as that key's `number`. */
void fates_keep_best(Arena *arena, IdMap *fates, uint64_t key, Fate fate);

typedef enum {
    FUNCTION_FRESH,
    FUNCTION_RECOVERED, /* The code has changed, and matching placed some or all of what moved. */
    FUNCTION_RENAMED,
    FUNCTION_LOST, /* The code has changed, and matching placed none of what moved. */
} FunctionState;

typedef struct {
    Str symbol;
    const IrSubprogram *subprogram; /* NULL without debug information. */
    const IrModule *module;
    bool is_only_inlined;
    FunctionState state;
    Str former_symbol; /* Of a renamed function. */
    Str reason;        /* A phrase in plain words; empty if the function is fresh. */
    FateCounts counts;
    IdMap lines; /* With `keeps_lines`: see `counts_add_on_line`. */
} FunctionFinding;

/* Something in the profile that nothing in the code took. */
typedef struct {
    uint64_t amount;
    bool is_lost; /* Otherwise it could not be checked, and counts neither way. */
    Str reason;
} Miss;

#define REASON_NOT_DEFINED STR("no module defines it")
#define REASON_ONLY_DECLARED STR("only declared; its code is elsewhere")

typedef struct {
    Miss miss;
    Str symbol; /* Or a number, where the profile keeps no name. */
} UnmatchedEntry;

typedef struct {
    Str symbol;
    uint32_t line_offset, column;
} ContextFrame;

/* Its bytes are also among those of a function or an entry. */
typedef struct {
    Miss miss;
    uint64_t id;
    const char *hint;
    VEC(ContextFrame) frames; /* Innermost first. */
} UnmatchedContext;

/* Borrows from the profile and the modules. */
typedef struct {
    VEC(FunctionFinding) functions;
    VEC(UnmatchedEntry) entries;
    VEC(UnmatchedContext) contexts;
    FateCounts counts;
    /* With `at_matching_point`: what the compiler applies to any code, and the part of that which
     * is not known to be the code that was profiled. */
    uint64_t applied, misapplied;
} Findings;

/* Counts `amount` in the totals. */
void findings_count(Findings *findings, Fate fate, bool is_applied, uint64_t amount);

/* Puts the most at risk first in each list. */
void findings_sort(Findings *findings);
#endif
