#include "matcher/profgen/line_context_profile.h"

typedef struct {
    Arena *arena; /* For the profile. */
    Arena scratch, table_scratch;
    Locations *locations;
    SampleProfile *profile;
    VEC(SampleFrame) frames;     /* Of the current context. */
    VEC(SampleRecords) by_depth; /* Every record, by the number of its callers. */
} Builder;

static SampleRecord *current_record(Builder *builder)
{
    size_t known = builder->profile->records.len;
    vec_last(&builder->frames)->site = (SampleSite){0};
    SampleRecord *record =
        sample_add_context(builder->arena, builder->profile,
                           (SampleContext){builder->frames.items, builder->frames.len});
    if (builder->profile->records.len == known)
        return record;
    while (builder->by_depth.len < builder->frames.len)
        vec_push(&builder->scratch, &builder->by_depth, (SampleRecords){0});
    vec_push(&builder->scratch, &builder->by_depth.items[builder->frames.len - 1], record);
    return record;
}

static void add_ranges(Builder *builder, SampleRecord *record, const PairCounts *ranges)
{
    arena_reset(&builder->table_scratch);
    CountedRuns counted = pair_counts_disjoint(&builder->table_scratch, ranges);
    vec_each (each, &counted) {
        for (InstructionId id = each->run.first; each->count > 0 && id < each->run.end; id++) {
            Location location = locations_at(builder->locations, id);
            if (!location.scope)
                continue;
            locations_count_line(builder->locations, builder->arena, record, location, each->count);
            saturate_add(&record->total, each->count);
        }
    }
}

/* `caller` is NULL under the empty context. As in LLVM, the callee's context has the call's whole
 * discriminator, and not its base alone. */
static void add_branch(Builder *builder, SampleRecord *caller, const IdEntry *branch)
{
    Str callee = binary_callee_name(builder->locations->binary, pair_second(branch));
    if (callee.len == 0)
        return;
    Location call = locations_at(builder->locations, pair_first(branch));
    if (caller)
        vec_last(&builder->frames)->site = call.site;
    if (caller && call.scope) {
        SampleLine *line = sample_add_line(builder->arena, caller,
                                           locations_profile_site(builder->locations, call));
        saturate_add(&sample_add_target(builder->arena, line, sample_name(callee))->count,
                     branch->number);
    }
    vec_push(&builder->scratch, &builder->frames, (SampleFrame){sample_name(callee)});
    saturate_add(&current_record(builder)->head, branch->number);
    builder->frames.len--;
}

static void add_table(Builder *builder, const Counts *counts, const CountTable *table)
{
    builder->frames.len = 0;
    vec_each (number, &table->context)
        vec_push(&builder->scratch, &builder->frames, counts->frames.items[*number]);
    SampleRecord *record = builder->frames.len > 0 ? current_record(builder) : NULL;
    if (record) {
        record->attributes |= table->was_inlined ? SAMPLE_WAS_INLINED : 0;
        add_ranges(builder, record, &table->ranges);
    }
    vec_each (branch, &table->branches)
        add_branch(builder, record, branch);
}

/* No branch was seen to enter the callee, as none does if it is inlined. So its caller learns of
 * the call from the callee's first line. */
static void infer_call(Builder *builder, SampleRecord *callee)
{
    sample_record_settle(callee);
    uint64_t calls = callee->lines.len > 0 ? sample_entry_estimate(callee, true) : 1;
    builder->frames.len = 0;
    for (size_t i = 0; i + 1 < callee->context.len; i++)
        vec_push(&builder->scratch, &builder->frames, callee->context.items[i]);
    SampleSite site = vec_last(&builder->frames)->site;
    SampleRecord *caller = current_record(builder);
    SampleLine *line = sample_add_line(builder->arena, caller, site);
    saturate_add(&sample_add_target(builder->arena, line, callee->name)->count, calls);
    saturate_add(&line->count, calls);
    saturate_add(&caller->total, calls);
}

/* From the inside, since what a caller learns can become its own first line. */
static void infer_calls(Builder *builder)
{
    for (size_t end = builder->by_depth.len; end > 1; end--) {
        vec_each (record, &builder->by_depth.items[end - 1]) {
            if ((*record)->head == 0)
                infer_call(builder, *record);
        }
    }
}

bool line_context_profile_build(Arena *arena, Locations *locations, const Counts *counts,
                                SampleProfile *profile, Diag *diag)
{
    *profile = (SampleProfile){.traits = {.has_contexts = true}};
    Builder builder = {.arena = arena, .locations = locations, .profile = profile};
    vec_each (entry, &counts->tables)
        add_table(&builder, counts, entry->value);
    bool valid = context_check_depth(builder.by_depth.len, diag);
    if (valid)
        infer_calls(&builder);
    arena_free(&builder.table_scratch);
    arena_free(&builder.scratch);
    return valid;
}
