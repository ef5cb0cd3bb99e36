/* Says how well a sample profile fits a whole program, function by function. Unlike LLVM's
 * staleness report, it counts each sample exactly once, under the function whose code was sampled,
 * inlined or not. A sample is one unit of a count on a line of the profile.
 *
 * Declare every module, then fit each on any thread, then conclude. The modules are read with
 * IR_READ_INLININGS. They and the profile must outlive the findings. */
#ifndef MATCHER_AUDIT_SAMPLE_AUDIT_H
#define MATCHER_AUDIT_SAMPLE_AUDIT_H
#include "matcher/ir/module.h"
#include "matcher/sample/read.h"
#include "matcher/stale/thresholds.h"

typedef struct SampleAudit SampleAudit;
typedef struct SampleModuleFit SampleModuleFit;

/* `mismatched` no longer fits as it is, and is the sum of `recovered` and `lost`. */
typedef struct {
    uint64_t total, mismatched, recovered, lost;
} SampleCounts;

typedef enum {
    SAMPLE_FRESH,
    SAMPLE_RECOVERED, /* The code has changed, and matching placed some or all of what moved. */
    SAMPLE_RENAMED,
    SAMPLE_LOST, /* The code has changed, and matching placed none of what moved. */
} SampleState;

typedef struct {
    const IrFunction *function;
    size_t module;    /* An index into the fits. */
    Str profile_name; /* The entry that it got; for a renamed function, its former name. */
    SampleState state;
    Str reason; /* A phrase in plain words; empty if the function is fresh. */
    SampleCounts samples;
} SampleFinding;

typedef enum {
    SAMPLE_ABSENT,
    SAMPLE_OUTDATED,  /* It is left only as an inlinee, and has another checksum. */
    SAMPLE_CONFIRMED, /* It is left only as an inlinee, and has the same checksum. Never listed. */
    SAMPLE_DECLARED,  /* A module declares it or has inlined it, so it could not be checked. */
} SampleAbsence;

/* A function of the profile that no definition took. */
typedef struct {
    Str name; /* An MD5 name is spelled in decimal. */
    uint64_t samples;
    SampleAbsence absence;
} SampleUnmatched;

typedef struct {
    /* The definitions that got an entry, in the modules' order. Of the copies of an inline
     * function, only that which fits best. */
    VEC(SampleFinding) functions;
    VEC(SampleUnmatched) unmatched; /* By falling samples. */
    /* Of all the functions, and of the entries without a definition that could be checked. */
    SampleCounts samples;
} SampleFindings;

SampleAudit *sample_audit_new(Arena *arena, const SampleFile *file, SampleThresholds thresholds);

/* Notes the module's functions, so that no other module takes their entries for renames. */
void sample_audit_declare(SampleAudit *audit, const IrModule *module);

/* Only reads the audit, so threads may call it side by side, each with its own arena. */
const SampleModuleFit *sample_audit_fit(Arena *arena, const SampleAudit *audit,
                                        const IrModule *module);

SampleFindings sample_audit_conclude(Arena *arena, const SampleAudit *audit,
                                     const SampleModuleFit *const *fits, size_t count);
#endif
