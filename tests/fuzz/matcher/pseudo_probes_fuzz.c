/* Any bytes as the two probe sections, and then both kinds of profile from what was decoded. The
 * first byte says how many of the others are added to a sound .pseudo_probe_desc. */
#include "matcher/profgen/finish.h"
#include "matcher/profgen/probe_context_profile.h"
#include "matcher/profgen/probe_profile.h"
#include "matcher/sample/write.h"
#include "tests/unit/matcher/profgen_program.h"

/* Under main's first call, every instruction has run and has branched to leaf. */
static Counts count_everything(Arena *arena, const Code *code)
{
    Counts counts = {.contexts = CONTEXTS_OF_CALLS};
    InstructionId call = code_find(code, 0x1005);
    CountTable *table = counts_table(arena, &counts, &(Context){&call, 1});
    for (InstructionId id = EXTERNAL + 1; id < code->instructions.len; id++) {
        pair_counts_add(arena, &table->ranges, id, id, id);
        pair_counts_add(arena, &table->branches, id, code_find(code, 0x1030), 1);
    }
    return counts;
}

static void finish_and_write(Arena *arena, SampleProfile profile)
{
    finish_counts(&profile, true);
    finish_profile(arena, &profile, &(FinishOptions){.nest = true});
    sample_write(arena, &profile, &(SampleWriteOptions){0});
}

static void make_profiles(Arena *arena, const Binary *binary, const Counts *counts, Diag *diag)
{
    ContextProfileOptions options = {{CONTEXT_UNLIMITED, CONTEXT_UNLIMITED}, UINT32_MAX};
    SampleProfile profile;
    if (probe_context_profile_build(arena, binary, counts, &options, &profile, &(Cuts){0}, diag))
        finish_and_write(arena, profile);
    finish_and_write(arena,
                     probe_profile_build(arena, binary, counts->tables.items[0].value, true));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Diag diag = diag_new(&arena);
    Binary *binary = program_new(&arena, &diag);
    Str bytes = str_skip((Str){(const char *)data, size}, 1);
    size_t added = size > 0 ? data[0] : 0;
    binary->image.probe_functions =
        str_concat(&arena, binary->image.probe_functions, str_head(bytes, added));
    binary->image.probes = str_skip(bytes, added);
    Counts counts = count_everything(&arena, &binary->code);
    if (binary_load_probes(&arena, binary, &counts, &diag))
        make_profiles(&arena, binary, &counts, &diag);
    else if (diag.errors != 1)
        abort();
    arena_free(&arena);
    return 0;
}
