/* Audits a program's modules against a profile, on the program's threads. */
#ifndef MATCHER_REPORT_RUN_AUDIT_H
#define MATCHER_REPORT_RUN_AUDIT_H
#include "matcher/audit/findings.h"
#include "matcher/memprof/options.h"
#include "matcher/report/program.h"
#include "matcher/sample/read.h"
#include "matcher/stale/thresholds.h"

/* The findings are sorted. */
Findings run_sample_audit(Arena *arena, const SampleFile *file, SampleThresholds thresholds,
                          AuditSettings settings, const Program *program);
Findings run_memprof_audit(Arena *arena, const MemprofProfile *profile, MemprofSettings matching,
                           AuditSettings settings, const Program *program);
#endif
