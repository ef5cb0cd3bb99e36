/* Any bytes are either refused with an error, or give a profile that survives being written and
 * read in every version, and that can be matched and undrifted. */
#include "matcher/ir/reader.h"
#include "matcher/memprof/match.h"
#include "matcher/memprof/merge.h"
#include "matcher/memprof/read.h"
#include "matcher/memprof/undrift.h"
#include "matcher/memprof/yaml.h"

static const char module_text[] =
    "define void @f() {\n"
    "  call ptr @_Znwm(i64 1), !dbg !DILocation(line: 2, column: 3, scope: !1, inlinedAt: !3)\n"
    "  call void @f(), !dbg !3\n"
    "  ret void\n"
    "}\n"
    "declare ptr @_Znwm(i64)\n"
    "!llvm.module.flags = !{!0}\n"
    "!0 = !{i32 2, !\"Debug Info Version\", i32 3}\n"
    "!1 = !DISubprogram(name: \"g\", line: 1)\n"
    "!2 = !DISubprogram(name: \"f\", line: 5)\n"
    "!3 = !DILocation(line: 7, column: 3, scope: !2)\n";

static void require(bool holds)
{
    if (!holds)
        abort();
}

static void require_same(const MemprofRecord *a, const MemprofRecord *b)
{
    require(b && a->contexts.len == b->contexts.len && a->call_sites.len == b->call_sites.len);
    for (size_t i = 0; i < a->contexts.len; i++) {
        const MemprofContext *first = &a->contexts.items[i], *second = &b->contexts.items[i];
        require(memprof_stack_compare(first->stack, second->stack) == 0);
        require(memcmp(first->values, second->values, MEMPROF_TAG_END * sizeof(uint64_t)) == 0);
    }
    for (size_t i = 0; i < a->call_sites.len; i++)
        require(!memprof_stack_compare(a->call_sites.items[i].stack, b->call_sites.items[i].stack));
}

static void check_round_trip(Arena *arena, MemprofProfile profile, uint32_t version, Diag *diag)
{
    Buf file = buf_new(arena);
    MemprofProfile again;
    MemprofIndex *index;
    profile.version = version;
    require(memprof_indexed_write(&profile, &file, diag));
    require(memprof_read(arena, &(Source){STR("written"), buf_str(&file)}, &again, &index, diag));
    require(again.records.len == profile.records.len);
    vec_each (entry, &profile.records)
        require_same(entry->value, idmap_get(&again.records, entry->key));
    require(version < 4 || again.data.records.len == profile.data.records.len);
}

static void match(Arena *arena, const MemprofProfile *profile, Diag *diag)
{
    IrModule module;
    require(ir_module_parse(arena, &(Source){STR("module"), str_from(module_text)}, IR_READ_CALLS,
                            &module, diag));
    MemprofCalls calls = {arena, &module};
    MemprofThresholds thresholds = memprof_thresholds_default();
    MemprofAnchors anchors = memprof_profile_anchors(arena, profile);
    MemprofDrift drift = memprof_measure_drift(arena, &anchors, &calls);
    vec_each (entry, &profile->records)
        memprof_match(arena, &calls, module.functions.items[0],
                      memprof_undrift(arena, &drift, entry->value), &thresholds);
}

static void use(Arena *arena, const MemprofProfile *profile, Diag *diag)
{
    MemprofProfile united = memprof_unite(arena, (MemprofProfile[]){*profile, *profile}, 2);
    MemprofSummary summary = memprof_summarize(&united);
    Buf shown = buf_new(arena);
    memprof_yaml_write(&united, &summary, &shown);
    for (uint32_t version = MEMPROF_OLDEST_VERSION; version <= MEMPROF_NEWEST_VERSION; version++)
        check_round_trip(arena, united, version, diag);
    match(arena, profile, diag);
}

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    Arena arena = {0};
    Diag diag = diag_new(&arena);
    MemprofProfile profile;
    MemprofIndex *index;
    bool ok = memprof_read(&arena, &(Source){STR("input"), {data, size}}, &profile, &index, &diag);
    require(ok == (diag.errors == 0));
    if (ok)
        use(&arena, &profile, &diag);
    arena_free(&arena);
    return 0;
}
