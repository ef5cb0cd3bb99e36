#include "matcher/report/run_audit.h"

#include "matcher/audit/memprof_findings.h"
#include "matcher/audit/sample_audit.h"

static void find_renames(Arena *arena, size_t module, void *audit)
{
    sample_audit_find_renames(arena, audit, module);
}

static void fit_samples(Arena *arena, size_t module, void *audit)
{
    sample_audit_fit(arena, audit, module);
}

Findings run_sample_audit(Arena *arena, const SampleFile *file, SampleThresholds thresholds,
                          AuditSettings settings, const Program *program)
{
    SampleAudit *audit =
        sample_audit_new(arena, file, thresholds, settings, program->modules, program->count);
    program_for_each(program, find_renames, audit);
    sample_audit_join_renames(audit);
    program_for_each(program, fit_samples, audit);
    Findings findings = sample_audit_conclude(audit);
    findings_sort(&findings);
    return findings;
}

typedef struct {
    MemprofAudit audit;
    const Program *program;
    MemprofModuleFit *fits;
} MemprofRun;

static void fit_contexts(Arena *arena, size_t module, void *context)
{
    const MemprofRun *run = context;
    run->fits[module] = memprof_fit_module(arena, &run->audit, &run->program->modules[module]);
}

Findings run_memprof_audit(Arena *arena, const MemprofProfile *profile, MemprofSettings matching,
                           AuditSettings settings, const Program *program)
{
    MemprofRun run = {{profile, memprof_profile_anchors(arena, profile), matching, settings},
                      program,
                      NEW_ARRAY(arena, MemprofModuleFit, program->count)};
    program_for_each(program, fit_contexts, &run);
    Findings findings = memprof_conclude(arena, &run.audit, run.fits, program->count);
    findings_sort(&findings);
    return findings;
}
