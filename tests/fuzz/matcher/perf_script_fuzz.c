/* Any text as a perf script and as address counts, all the way to a profile. The counts that a
 * script gives must also read back unchanged. */
#include "matcher/profgen/counts_text.h"
#include "matcher/profgen/finish.h"
#include "matcher/profgen/probe_context_profile.h"
#include "matcher/profgen/probe_profile.h"
#include "matcher/profgen/range_check.h"
#include "matcher/profgen/script.h"
#include "matcher/profgen/unwind.h"
#include "matcher/sample/write.h"
#include "tests/unit/matcher/profgen_program.h"

static const ContextLimits unlimited = {CONTEXT_UNLIMITED, CONTEXT_UNLIMITED};

static bool count_script(Arena *arena, const Binary *binary, Str text, Counts *counts, Diag *diag)
{
    Warnings warnings = {diag, .detailed = true};
    LineReader lines = program_lines_of(arena, text, diag);
    PerfSamples samples;
    bool valid = script_read(arena, &lines, binary, &(ScriptOptions){0}, &samples, warnings);
    lines_close(&lines);
    if (!valid)
        return false;
    PairCounts ranges = counts_sampled_ranges(arena, &samples);
    range_check(arena, binary, &ranges, warnings);
    *counts = samples.has_stacks ? unwind_samples(arena, &binary->code, &samples, unlimited,
                                                  &(UnwindStatistics){0})
                                 : counts_without_contexts(arena, &binary->code, &samples, &ranges);
    return true;
}

static bool read_counts(Arena *arena, const Binary *binary, Str text, Counts *counts, Diag *diag)
{
    LineReader lines = program_lines_of(arena, text, diag);
    bool valid = counts_read(arena, &lines, &binary->code, 0, counts, diag);
    lines_close(&lines);
    return valid;
}

static void check_round_trip(Arena *arena, const Binary *binary, const Counts *counts, Diag *diag)
{
    Str written = counts_write(arena, &binary->code, 0, counts);
    Counts again;
    if (!read_counts(arena, binary, written, &again, diag) ||
        !str_eq(written, counts_write(arena, &binary->code, 0, &again)))
        abort();
}

static void make_profile(Arena *arena, Binary *binary, const Counts *counts, Diag *diag)
{
    SampleProfile profile;
    Cuts cuts = {0};
    if (!binary_load_probes(arena, binary, counts, diag))
        abort();
    if (counts->contexts == CONTEXTS_OF_SOURCE)
        return;
    if (counts->contexts == CONTEXTS_NONE)
        profile = probe_profile_build(arena, binary, counts->tables.items[0].value, true);
    else if (!probe_context_profile_build(arena, binary, counts,
                                          &(ContextProfileOptions){unlimited, UINT32_MAX}, &profile,
                                          &cuts, diag))
        return;
    cuts_explain(arena, &cuts, binary, diag);
    finish_counts(&profile, false);
    finish_profile(
        arena, &profile,
        &(FinishOptions){
            .hot.cutoff = SAMPLE_CUTOFF_HOT, .merge_cold = true, .cold_frames = 2, .nest = true});
    sample_write(arena, &profile, &(SampleWriteOptions){0});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Diag diag = diag_new(&arena);
    Binary *binary = program_new(&arena, &diag);
    Str text = {(const char *)data, size};
    Counts counts;
    if (count_script(&arena, binary, text, &counts, &diag) ||
        read_counts(&arena, binary, text, &counts, &diag)) {
        check_round_trip(&arena, binary, &counts, &diag);
        make_profile(&arena, binary, &counts, &diag);
    } else if (diag.errors != 2) {
        abort();
    }
    arena_free(&arena);
    return 0;
}
