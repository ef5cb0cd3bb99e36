/* Matching and auditing. The module ends at a form feed, and a profile follows. */
#include "matcher/audit/sample_audit.h"
#include "matcher/ir/reader.h"
#include "matcher/loader/functions.h"
#include "matcher/loader/staleness.h"

static const SampleThresholds eager = {.max_calls = UINT32_MAX, .similarity_percent = 50};

static void match_as_opt(Arena *arena, const SampleFile *file, const IrModule *module)
{
    LoadedProfile profile = loaded_for_module(arena, file, module, NULL);
    FunctionTable table = function_table_new(arena, module, &profile, NULL);
    Trace trace = {arena};
    SampleMatch match = {&table, {eager, true, true, true, &trace}};
    SamplePassOptions options = sample_pass_defaults();
    options.inline_remarks = true;
    Buf out = buf_new(arena);
    Diag diag = diag_new(arena);
    match_run(arena, &match);
    trace_print(&trace, &out);
    staleness_count(arena, &match);
    loader_process_functions(arena, &match, &options, true, &out, &diag);
}

static void audit(Arena *arena, const SampleFile *file, const IrModule *module)
{
    AuditSettings settings = {true, true, true, true};
    SampleAudit *whole = sample_audit_new(arena, file, eager, settings, module, 1);
    sample_audit_find_renames(arena, whole, 0);
    sample_audit_join_renames(whole);
    sample_audit_fit(arena, whole, 0);
    FateCounts samples = sample_audit_conclude(whole).counts;
    if (counts_at_risk(samples) > samples.total)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Diag diag = diag_new(&arena);
    Str rest = {(const char *)data, size};
    Source source = {STR("module.ll"), str_take_until(&rest, '\f')};
    SampleFile file;
    SampleError error;
    IrModule module;
    if (sample_parse(&arena, rest, (SampleReadOptions){0}, &file, &error) &&
        ir_module_parse(&arena, &source, IR_READ_INSTRUCTIONS, &module, &diag)) {
        match_as_opt(&arena, &file, &module);
        audit(&arena, &file, &module);
    }
    arena_free(&arena);
    return 0;
}
