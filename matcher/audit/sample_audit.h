/* Says how well a sample profile fits a whole program, function by function. Unlike LLVM's
 * staleness report, it counts each sample exactly once, under the function whose code was sampled,
 * inlined or not. A sample is one unit of a count on a line of the profile.
 *
 * Call the functions in this order. Those that take one module may run side by side, each thread
 * with an arena of its own. The modules are read with IR_READ_INLININGS or, at the matching point,
 * with IR_READ_INSTRUCTIONS. They and the profile must outlive the findings. */
#ifndef MATCHER_AUDIT_SAMPLE_AUDIT_H
#define MATCHER_AUDIT_SAMPLE_AUDIT_H
#include "matcher/audit/findings.h"
#include "matcher/sample/read.h"
#include "matcher/stale/thresholds.h"

typedef struct SampleAudit SampleAudit;

SampleAudit *sample_audit_new(Arena *arena, const SampleFile *file, SampleThresholds thresholds,
                              AuditSettings settings, const IrModule *modules, size_t count);

void sample_audit_find_renames(Arena *arena, const SampleAudit *audit, size_t module);
/* Adds the renames that only the whole program shows. */
void sample_audit_join_renames(SampleAudit *audit);
void sample_audit_fit(Arena *arena, const SampleAudit *audit, size_t module);

/* Of the copies of an inline function, lists only that which fits best. */
Findings sample_audit_conclude(const SampleAudit *audit);
#endif
