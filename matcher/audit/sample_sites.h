/* How one definition fits its records: for any site of them, whether the code still has it there,
 * has it elsewhere, or has lost it. The sites are placed as LLVM places them, but judged by what is
 * true: a renamed callee is the same callee, and an indirect call may reach any target. */
#ifndef MATCHER_AUDIT_SAMPLE_SITES_H
#define MATCHER_AUDIT_SAMPLE_SITES_H
#include "matcher/stale/function_table.h"

/* From best to worst. */
typedef enum { FATE_FRESH, FATE_RECOVERED, FATE_LOST, FATE_COUNT } Fate;

/* An anchor of the code, at its place in the profile. */
typedef struct {
    SampleSite site;
    uint64_t callee; /* The key of the name that the profile has for it. */
    bool is_indirect, has_moved;
} MappedSite;
typedef VEC(MappedSite) MappedSites;

typedef struct {
    const LoadedProfile *profile;
    const ModuleFunction *function;
    const SampleRecord *record; /* Flat. */
    bool lacks_sites;           /* It has no probes or no debug information, whichever is needed. */
    bool by_lines_alone;        /* As in the rules. */
    MappedSites unmoved, placed; /* By site, before and after matching. */
    MappedSites paired;          /* The calls that the alignment paired. */

    /* Of the flat record. */
    size_t calls[FATE_COUNT];
    uint64_t samples[FATE_COUNT];
} FunctionFit;

typedef struct {
    const LoadedProfile *profile;
    IdMap former_keys; /* Of the renamed functions, by the key of their selected name. */
    IdMap inlinings;   /* The IrLocations of what is inlined straight into each IrSubprogram. */
    uint32_t max_calls;
    /* The module has no discriminators yet. The compiler adds them before it matches. */
    bool by_lines_alone;
} FitRules;

FunctionFit fit_function(Arena *arena, Arena *scratch, const FitRules *rules,
                         const ModuleFunction *function, const SampleRecord *flat_record);

/* `instance` is any of the function's records: top-level, inlined or in a context. */
bool fit_checksum_differs(const FunctionFit *fit, const SampleRecord *instance);
Fate fit_line(const FunctionFit *fit, const SampleRecord *instance, const SampleLine *line);
Fate fit_inlinee(const FunctionFit *fit, const SampleRecord *instance,
                 const SampleInlinee *inlinee);
#endif
