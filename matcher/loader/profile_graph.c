#include "matcher/loader/profile_graph.h"

typedef struct {
    SampleName name;
    uint64_t key;
    uint32_t number;
} Vertex;

typedef struct {
    const Vertex *caller, *callee;
    uint64_t weight;
} Call;

typedef struct {
    Arena *arena;
    const LoadedProfile *profile;
    IdMap by_key;
    VEC(Vertex *) vertices;
    VEC(Call) calls;
} Builder;

static const Vertex *add_vertex(Builder *builder, SampleName name)
{
    uint64_t key = loaded_key(builder->profile, name);
    IdEntry *entry = idmap_insert(builder->arena, &builder->by_key, key, NULL);
    if (!entry->value) {
        Vertex *vertex = entry->value = NEW(builder->arena, Vertex);
        *vertex = (Vertex){name, key};
        vec_push(builder->arena, &builder->vertices, vertex);
    }
    return entry->value;
}

static void add_call(Builder *builder, const Vertex *caller, SampleName callee, uint64_t weight)
{
    vec_push(builder->arena, &builder->calls, (Call){caller, add_vertex(builder, callee), weight});
}

static void add_record(Builder *builder, const SampleRecord *record)
{
    const Vertex *caller = add_vertex(builder, record->name);
    vec_each (line, &record->lines)
        vec_each (target, &line->targets)
            add_call(builder, caller, target->name, target->count);
    vec_each (inlinee, &record->inlinees) {
        add_call(builder, caller, inlinee->record->name,
                 sample_entry_estimate(inlinee->record, false));
        add_record(builder, inlinee->record);
    }
}

/* The larger of what the caller's context and the callee's say; 0 if the caller has no record. */
static uint64_t weigh_last_call(Builder *builder, const SampleRecord *callee)
{
    size_t len = callee->context.len - 1;
    SampleFrame *frames = NEW_ARRAY(builder->arena, SampleFrame, len);
    memcpy(frames, callee->context.items, len * sizeof *frames);
    frames[len - 1].site = (SampleSite){0};
    const SampleRecord *caller =
        sample_find_context(&builder->profile->selection, (SampleContext){frames, len});
    if (!caller)
        return 0;
    const SampleLine *line = sample_find_line(caller, callee->context.items[len - 1].site);
    const SampleTarget *target = line ? sample_find_target(line, callee->name) : NULL;
    uint64_t entries = sample_entry_estimate(callee, true);
    return target ? MAX_OF(target->count, entries) : entries;
}

static void add_context(Builder *builder, const SampleRecord *record)
{
    SampleContext context = record->context;
    add_vertex(builder, record->name);
    for (size_t i = 1; i < context.len; i++)
        add_call(builder, add_vertex(builder, context.items[i - 1].name), context.items[i].name,
                 i + 1 == context.len ? weigh_last_call(builder, record) : 0);
}

/* A record that was skipped at first is read once it is compared with a function, or claimed. */
static void add_late_record(Builder *builder, IdMap *late, SampleName name)
{
    const SampleRecord *record = sample_find_function(&builder->profile->file->profile, name);
    bool is_first = false;
    if (record && !sample_find_function(&builder->profile->selection, name))
        idmap_insert(builder->arena, late, (uintptr_t)record, &is_first);
    if (is_first)
        add_record(builder, record);
}

static void add_everything(Builder *builder, const FunctionTable *table)
{
    vec_each (record, &builder->profile->selection.records)
        (builder->profile->traits.has_contexts ? add_context : add_record)(builder, *record);
    IdMap late = {0};
    vec_each (record, &table->late_records)
        add_late_record(builder, &late, (*record)->name);
    vec_each (function, &table->functions) {
        if (function_is_renamed(function))
            add_late_record(builder, &late, function->rename.from);
        if (function_is_eligible(function))
            add_vertex(builder, sample_name(function->own_name));
    }
}

static int vertex_order(const void *a, const void *b)
{
    return sample_name_compare((*(Vertex *const *)a)->name, (*(Vertex *const *)b)->name);
}

static int call_order(const void *first, const void *second)
{
    const Call *a = first, *b = second;
    return a->caller != b->caller ? ORDER_OF(a->caller->number, b->caller->number)
                                  : ORDER_OF(a->callee->number, b->callee->number);
}

/* Makes one edge of all the calls between two functions. */
static void join_calls(Builder *builder, Nodes *successors, const uint64_t **weights)
{
    uint32_t *callees = NEW_ARRAY(builder->arena, uint32_t, builder->calls.len);
    uint64_t *sums = NEW_ARRAY(builder->arena, uint64_t, builder->calls.len);
    size_t count = 0;
    vec_sort(&builder->calls, call_order);
    vec_each (call, &builder->calls) {
        Nodes *edges = &successors[call->caller->number];
        if (edges->len == 0) {
            edges->items = callees + count;
            weights[call->caller->number] = sums + count;
        }
        if (edges->len == 0 || *vec_last(edges) != call->callee->number) {
            callees[count++] = call->callee->number;
            edges->len++;
        }
        sums[count - 1] += call->weight;
    }
}

ProfileGraph profile_graph_build(Arena *arena, const FunctionTable *table)
{
    Builder builder = {arena, table->profile};
    add_everything(&builder, table);
    vec_sort(&builder.vertices, vertex_order);

    size_t count = builder.vertices.len;
    uint64_t *keys = NEW_ARRAY(arena, uint64_t, count);
    for (uint32_t i = 0; i < count; i++) {
        builder.vertices.items[i]->number = i;
        keys[i] = builder.vertices.items[i]->key;
    }
    Nodes *successors = NEW_ARRAY(arena, Nodes, count);
    const uint64_t **weights = NEW_ARRAY(arena, const uint64_t *, count);
    join_calls(&builder, successors, weights);
    return (ProfileGraph){{successors, count}, keys, weights};
}
