#include "matcher/profgen/probe_context_profile.h"

#include "matcher/profgen/probe_hits.h"
#include "matcher/profgen/tail_calls.h"

/* Where the counts of one body go, for the current table. */
typedef struct {
    const CountTable *table;
    const ProbeBody *body;
    const BinaryFunction *function; /* The one that holds the body's code. */
    SampleRecord *record;
    InstructionId cut;  /* The call at which the record's callers end, or EXTERNAL. */
    bool probes_listed; /* The record has a line for every probe of the body. */
} Destination;

typedef struct {
    Arena *arena;  /* For the profile and the cuts. */
    Arena scratch; /* For all the rest. */
    const Binary *binary;
    ContextLimits limits;
    SampleProfile *profile;
    Cuts *cuts;
    Diag *diag;
    TailCalls *tail_calls; /* May be NULL. */
    Hits hits;
    IdMap frame_numbers;     /* By function and site. */
    VEC(SampleFrame) frames; /* By number. */
    IdMap destinations;      /* By the first probe of the body. */

    const CountTable *table; /* The current one. */
    Context calls;           /* Its calls, with the tail calls between them. */
    Context numbered;        /* The frames of the record being looked for. */
    VEC(SampleFrame) named;
} Builder;

static void push_frame(Builder *builder, const ProbedFunction *function, uint32_t site)
{
    bool added;
    IdEntry *entry = idmap_insert(&builder->scratch, &builder->frame_numbers,
                                  (uint64_t)function->number << 32 | site, &added);
    if (added) {
        entry->number = builder->frames.len;
        vec_push(&builder->scratch, &builder->frames,
                 (SampleFrame){sample_name(function->name), {.line = site}});
    }
    vec_push(&builder->scratch, &builder->numbered, (uint32_t)entry->number);
}

/* Pushes the body's inliners, innermost first. False if one of them cannot be named. */
static bool push_inliners(Builder *builder, const ProbeBody *body)
{
    for (; probe_body_has_caller(body); body = body->inliner)
        push_frame(builder, body->inliner->function, body->site);
    return !body->inliner;
}

/* Gathers the callers of `body` from the inside, as far as they can be named. Returns the call
 * without a probe that stopped it, or EXTERNAL. */
static InstructionId gather_callers(Builder *builder, const ProbeBody *body)
{
    builder->numbered.len = 0;
    for (size_t i = builder->calls.len; push_inliners(builder, body) && i > 0; i--) {
        const Probe *call = probes_call_at(&builder->binary->probes, builder->calls.items[i - 1]);
        if (!call)
            return builder->calls.items[i - 1];
        body = call->body;
        push_frame(builder, body->function, call->index);
    }
    return EXTERNAL;
}

/* The record for `function` under the frames in `named`. */
static SampleRecord *add_record(Builder *builder, const ProbedFunction *function)
{
    vec_push(&builder->scratch, &builder->named, (SampleFrame){sample_name(function->name)});
    SampleRecord *record =
        sample_add_context(builder->arena, builder->profile,
                           (SampleContext){builder->named.items, builder->named.len});
    record->checksum = function->checksum;
    return record;
}

static void infer_tail_calls(Builder *builder, const BinaryFunction *callee)
{
    if (builder->tail_calls && builder->calls.len > 0)
        tail_calls_infer(builder->tail_calls, *vec_last(&builder->calls), callee, &builder->calls);
}

static bool find_record(Builder *builder, Destination *destination)
{
    size_t calls_of_table = builder->calls.len;
    infer_tail_calls(builder, destination->function);
    destination->cut = gather_callers(builder, destination->body);
    builder->calls.len = calls_of_table;
    context_reverse(&builder->numbered, 0);
    context_shorten(&builder->numbered, builder->limits);
    if (!context_check_depth(builder->numbered.len + 1, builder->diag))
        return false;
    builder->named.len = 0;
    vec_each (number, &builder->numbered)
        vec_push(&builder->scratch, &builder->named, builder->frames.items[*number]);
    destination->record = add_record(builder, destination->body->function);
    if (destination->body->inliner)
        destination->record->attributes |= SAMPLE_WAS_INLINED;
    return true;
}

/* NULL after an error. */
static Destination *destination_of(Builder *builder, const Probe *probe)
{
    const BinaryFunction *function = binary_function_at(builder->binary, probe->instruction);
    IdEntry *entry =
        idmap_insert(&builder->scratch, &builder->destinations, probe->body->first_probe, NULL);
    if (!entry->value)
        entry->value = NEW(&builder->scratch, Destination);
    Destination *destination = entry->value;
    if (destination->table == builder->table && destination->function == function)
        return destination;
    *destination = (Destination){builder->table, probe->body, function};
    return find_record(builder, destination) ? destination : NULL;
}

static SampleLine *add_samples(Builder *builder, const Destination *under, SampleRecord *record,
                               SampleSite site, uint64_t count)
{
    SampleLine *line = sample_add_line(builder->arena, record, site);
    saturate_add(&line->count, count);
    saturate_add(&record->total, count);
    if (under->cut != EXTERNAL)
        cuts_add(builder->arena, builder->cuts, under->cut, builder->table, count);
    return line;
}

static void add_target(Builder *builder, SampleLine *line, Str callee, uint64_t count)
{
    saturate_add(&sample_add_target(builder->arena, line, sample_name(callee))->count, count);
}

/* An inlined call takes no branch, so its caller learns of it from the inlinee's entry. */
static void add_inlined_call(Builder *builder, const Destination *inlinee, uint64_t count)
{
    SampleContext context = inlinee->record->context;
    if (!probe_body_has_caller(inlinee->body) || context.len < 2)
        return;
    builder->named.len = 0;
    for (size_t i = 0; i < context.len - 2; i++)
        vec_push(&builder->scratch, &builder->named, context.items[i]);
    SampleRecord *caller = add_record(builder, inlinee->body->inliner->function);
    SampleSite site = context.items[context.len - 2].site;
    add_target(builder, add_samples(builder, inlinee, caller, site, count),
               inlinee->body->function->name, count);
}

/* A line of 0 tells a cold block from one that was optimised away. */
static void list_probes(Builder *builder, Destination *destination)
{
    const Probe *probes = builder->binary->probes.all.items + destination->body->first_probe;
    for (size_t i = 0; i < destination->body->probe_count; i++)
        sample_add_line(builder->arena, destination->record, probe_site(&probes[i]));
    destination->probes_listed = true;
}

static bool add_block(Builder *builder, const Hit *hit)
{
    Destination *destination = destination_of(builder, hit->probe);
    if (!destination)
        return false;
    if (!destination->probes_listed)
        list_probes(builder, destination);
    add_samples(builder, destination, destination->record, probe_site(hit->probe), hit->count);
    if (hit->probe->index == ENTRY_PROBE_INDEX) {
        saturate_add(&destination->record->head, hit->count);
        add_inlined_call(builder, destination, hit->count);
    }
    return true;
}

static bool add_call(Builder *builder, const Probe *call, const IdEntry *branch)
{
    const Destination *destination = destination_of(builder, call);
    if (!destination)
        return false;
    SampleRecord *record = destination->record;
    add_samples(builder, destination, record, (SampleSite){.line = call->index}, branch->number);
    Str callee = binary_callee_name(builder->binary, pair_second(branch));
    if (callee.len > 0)
        add_target(builder, sample_add_line(builder->arena, record, probe_site(call)), callee,
                   branch->number);
    return true;
}

static void start_table(Builder *builder, const CountTable *table)
{
    builder->table = table;
    builder->calls.len = 0;
    vec_each (call, &table->context) {
        infer_tail_calls(builder, binary_function_at(builder->binary, *call));
        vec_push(&builder->scratch, &builder->calls, *call);
    }
    hits_clear(&builder->hits);
    hits_add_ranges(&builder->hits, &table->ranges);
}

static bool add_table(Builder *builder, const CountTable *table)
{
    start_table(builder, table);
    vec_each (hit, &builder->hits) {
        if (!hit->probe->is_call && hit->count > 0 && !add_block(builder, hit))
            return false;
    }
    vec_each (branch, &table->branches) {
        const Probe *call = probes_call_at(&builder->binary->probes, pair_first(branch));
        if (call && !add_call(builder, call, branch))
            return false;
    }
    return true;
}

bool probe_context_profile_build(Arena *arena, const Binary *binary, const Counts *counts,
                                 const ContextProfileOptions *options, SampleProfile *profile,
                                 Cuts *cuts, Diag *diag)
{
    *profile = (SampleProfile){.traits = {.has_contexts = true, .probe_based = true}};
    Builder builder = {arena, {0}, binary, options->limits, profile, cuts, diag};
    builder.hits = hits_new(&builder.scratch, &binary->probes);
    if (options->longest_tail_chain > 0)
        builder.tail_calls =
            tail_calls_learn(&builder.scratch, binary, counts, options->longest_tail_chain);
    bool valid = true;
    for (size_t i = 0; valid && i < counts->tables.len; i++)
        valid = add_table(&builder, counts->tables.items[i].value);
    arena_free(&builder.scratch);
    return valid;
}
