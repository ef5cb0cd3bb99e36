#include "matcher/audit/sample_audit.h"
#include "matcher/report/build.h"

typedef struct {
    const SampleAudit *audit;
    const Program *program;
    const SampleModuleFit **fits;
} Fitting;

static void fit_module(Arena *arena, size_t module, void *context)
{
    const Fitting *fitting = context;
    fitting->fits[module] =
        sample_audit_fit(arena, fitting->audit, &fitting->program->modules[module]);
}

static ReportCounts counts_of(SampleCounts samples)
{
    return (ReportCounts){samples.total, samples.recovered, samples.lost};
}

static ReportFunction function_of(const SampleFinding *finding, const Program *program)
{
    static const ReportState states[] = {[SAMPLE_FRESH] = REPORT_FRESH,
                                         [SAMPLE_RECOVERED] = REPORT_RECOVERED,
                                         [SAMPLE_RENAMED] = REPORT_RENAMED,
                                         [SAMPLE_LOST] = REPORT_LOST};
    return (ReportFunction){
        .definition = finding->function,
        .module = &program->modules[finding->module],
        .state = states[finding->state],
        .former_symbol = finding->state == SAMPLE_RENAMED ? finding->profile_name : (Str){0},
        .reason = finding->reason,
        .counts = counts_of(finding->samples),
    };
}

static ReportMiss miss_of(const SampleUnmatched *entry)
{
    const Str reasons[] = {[SAMPLE_ABSENT] = REASON_NOT_DEFINED,
                           [SAMPLE_OUTDATED] = STR("only inlined, and its checksum changed"),
                           [SAMPLE_DECLARED] = REASON_ONLY_DECLARED};
    return (ReportMiss){entry->samples, entry->absence != SAMPLE_DECLARED, reasons[entry->absence]};
}

Report report_of_samples(Arena *arena, const SampleFile *file, SampleThresholds thresholds,
                         const Program *program)
{
    SampleAudit *audit = sample_audit_new(arena, file, thresholds);
    for (size_t i = 0; i < program->count; i++)
        sample_audit_declare(audit, &program->modules[i]);
    Fitting fitting = {audit, program, NEW_ARRAY(arena, const SampleModuleFit *, program->count)};
    program_for_each(program, fit_module, &fitting);
    SampleFindings findings = sample_audit_conclude(arena, audit, fitting.fits, program->count);

    Report report = {REPORT_SAMPLES, .counts = counts_of(findings.samples)};
    vec_each (finding, &findings.functions)
        vec_push(arena, &report.functions, function_of(finding, program));
    vec_each (entry, &findings.unmatched) {
        ReportMiss miss = miss_of(entry);
        vec_push(arena, &report.entries, (ReportEntry){miss, entry->name});
        saturate_add(&report.unchecked, miss.is_lost ? 0 : miss.amount);
    }
    return report;
}
