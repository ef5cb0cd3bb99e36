/* What one module shows of each source function that has samples: its calls, its probes and its
 * lines. They come from the function's definition and from every copy that was inlined, so a
 * function that is left only as an inlinee has code too. */
#ifndef MATCHER_AUDIT_SAMPLE_CODE_H
#define MATCHER_AUDIT_SAMPLE_CODE_H
#include "matcher/stale/anchors.h"
#include "matcher/stale/function_table.h"

typedef struct {
    SampleSite site; /* A probe, or a line's offset and base discriminator. */
    uint32_t line;   /* In the source file. */
    /* LLVM looks up samples for it. It does not for branches, phis and intrinsics. */
    bool takes_samples;
} CodeSite;
typedef VEC(CodeSite) CodeSites;

typedef struct {
    Str symbol;
    const SampleRecord *record;          /* Flat. */
    const ModuleFunction *definition;    /* NULL if the function is only inlined. */
    const IrSubprogram *subprogram;      /* May be NULL. */
    const IrProbeDescriptor *descriptor; /* May be NULL. */
    Anchors anchors;
    CodeSites sites; /* In order, each once. */
} FunctionCode;
typedef VEC(FunctionCode *) FunctionCodes;

/* The flat record of a function's name or, if it was renamed, of its former name. May be NULL. */
const SampleRecord *code_record_of(const FunctionTable *table, const ModuleFunction *function);

/* The definitions first, in the module's order. A flow-sensitive module's discriminators are plain
 * numbers, with no base to decode. */
FunctionCodes code_of_module(Arena *arena, const FunctionTable *table, bool is_flow_sensitive);

/* Tells apart functions of one name, such as static ones, and unites the copies of an inline one.
 */
bool code_has_same_origin(const FunctionCode *a, const FunctionCode *b);

/* A copy whose lists are in `arena`. */
FunctionCode code_copy(Arena *arena, const FunctionCode *code);
/* Adds the anchors and sites of `more` that `code` lacks. */
void code_add(Arena *arena, FunctionCode *code, const FunctionCode *more);

/* The first site that is not before `site`, or NULL. */
const CodeSite *code_site_from(CodeSites sites, SampleSite site);
/* NULL if there is no such site. */
const CodeSite *code_site_at(CodeSites sites, SampleSite site);
#endif
