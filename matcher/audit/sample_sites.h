/* How one function's code fits its records: for any site of them, whether the code still has it
 * there, has it elsewhere, or has lost it. The sites are placed as LLVM places them, but judged by
 * what is true: a renamed callee is the same callee, and an indirect call may reach any target. */
#ifndef MATCHER_AUDIT_SAMPLE_SITES_H
#define MATCHER_AUDIT_SAMPLE_SITES_H
#include "matcher/audit/findings.h"
#include "matcher/audit/sample_code.h"

/* An anchor of the code, at its place in the profile. */
typedef struct {
    SampleSite site;
    uint64_t callee; /* The key of the name that the profile has for it. */
    uint32_t line;   /* In the source file. */
    bool has_moved;
} MappedSite;
typedef VEC(MappedSite) MappedSites;

/* The callee of an indirect call. */
enum { MAPPED_INDIRECT = 1 };

/* By site, then callee, and those that have not moved first. */
int mapped_site_order(const void *first, const void *second);

typedef struct {
    const LoadedProfile *profile;
    AuditSettings settings;
    /* Of the renamed functions in the module and in the program, by the keys of their names. */
    const IdMap *former_keys[2];
    uint32_t max_calls;
    /* The module has no discriminators yet. The compiler adds them before it matches. */
    bool by_lines_alone;
} FitRules;

typedef struct {
    const FitRules *rules;
    FunctionCode code; /* Without its anchors. */
    bool lacks_sites;  /* It has no probes or no debug information, whichever is needed. */
    MappedSites unmoved, placed; /* Before and after matching. */
    MappedSites paired;          /* The calls that the alignment paired. */
    IdMap departures;            /* The set of the code's sites that matching moved. */
    IdMap shifted_lines;         /* The set of the profile's lines that lie below an insertion. */

    /* Of the flat record. */
    IdMap call_fates; /* By site: the best Fate of any callee there. */
    size_t calls[FATE_COUNT];
    FateCounts samples;
    bool has_lost_lines; /* Ones without calls. */
} FunctionFit;

typedef struct {
    Fate fate;
    bool is_applied; /* With `at_matching_point`: the compiler uses it, rightly or not. */
    uint32_t line;   /* In the source file; 0 if there is none. */
} SiteVerdict;

FunctionFit sample_fit_function(Arena *arena, Arena *scratch, const FitRules *rules,
                                const FunctionCode *code);

/* The site without what the module cannot tell apart. */
SampleSite fit_comparable_site(const FunctionFit *fit, SampleSite site);
/* Whether the site is on a line that gets code only from the code generator. */
bool fit_is_prologue(const FunctionFit *fit, SampleSite site);
/* Whether the compiler leaves this function's sites where they are. LLVM 22 works out the moves of
 * a renamed function, and then does not use them. */
bool fit_drops_moves(const FunctionFit *fit);

/* Whether a call to one of the callees is still at the site, as far as that can be told. */
bool fit_has_call(const FunctionFit *fit, SampleSite site, const SampleTarget *callees,
                  size_t count);

/* `instance` is any of the function's records: top-level, inlined or in a context. */
bool fit_checksum_differs(const FunctionFit *fit, const SampleRecord *instance);
SiteVerdict fit_line(const FunctionFit *fit, const SampleRecord *instance, const SampleLine *line);
SiteVerdict fit_inlinee(const FunctionFit *fit, const SampleRecord *instance,
                        const SampleInlinee *inlinee);
/* Of the call by which a context goes on from this function to `callee`. */
Fate fit_context_call(const FunctionFit *fit, SampleSite site, SampleName callee);
#endif
