#include "matcher/sample/layout.h"
#include "matcher/sample/merge.h"

/* A node of the tree of contexts. */
typedef struct Node Node;
struct Node {
    SampleSite site; /* In the parent. */
    SampleName name;
    uint64_t rank; /* Orders siblings as LLVM does, which decides whose attributes are kept. */
    SampleRecord *record; /* NULL for a context that is only the start of others. */
    TABLE(Node) children;
};

typedef struct {
    Arena *arena, scratch;
    SampleProfile nested;
    bool merged_bases;
} Nester;

enum { RANK_SITE_FACTOR = 33 };

static int compare_calls(const void *first, const void *second)
{
    const Node *a = first, *b = second;
    int order = sample_site_compare(a->site, b->site);
    return order ? order : sample_name_compare(a->name, b->name);
}

static int compare_ranks(const void *first, const void *second)
{
    const Node *a = first, *b = second;
    return a->rank != b->rank ? ORDER_OF(a->rank, b->rank) : compare_calls(a, b);
}

static const TableKind node_kind = {sizeof(Node), compare_calls};

static void add_to_tree(Arena *arena, Node *node, SampleRecord *record)
{
    SampleSite site = {0};
    vec_each (frame, &record->context) {
        Node key = {.site = site, .name = frame->name};
        node = table_add(arena, &node->children.any, &node_kind, &key);
        site = frame->site;
    }
    node->record = record;
}

static void rank_children(Node *node)
{
    vec_each (child, &node->children) {
        uint64_t site = (uint64_t)child->site.discriminator << 32 | child->site.line;
        child->rank = sample_name_guid(child->name) + RANK_SITE_FACTOR * site;
    }
    vec_sort(&node->children, compare_ranks);
}

/* The samples of the call itself now belong to the inlinee. */
static void deduct_call(SampleRecord *caller, const Node *callee)
{
    SampleLine *line = sample_find_line(caller, callee->site);
    const SampleTarget *target = line ? sample_find_target(line, callee->name) : NULL;
    if (!target)
        return;
    uint64_t calls = MIN_OF(target->count, line->count);
    line->count -= calls;
    caller->total -= MIN_OF(caller->total, calls);
}

static void remove_targets(SampleLine *line, const SampleLine *removed)
{
    uint32_t kept = 0;
    vec_each (target, &line->targets)
        if (!sample_find_target(removed, target->name))
            line->targets.items[kept++] = *target;
    line->targets.len = kept;
}

/* Removes the targets listed in `calls`, and those of its lines that have no samples left. */
static void remove_calls(SampleRecord *caller, const SampleRecord *calls)
{
    uint32_t kept = 0;
    vec_each (line, &caller->lines) {
        const SampleLine *removed = sample_find_line(calls, line->site);
        if (removed)
            remove_targets(line, removed);
        if (!removed || line->count > 0)
            caller->lines.items[kept++] = *line;
    }
    caller->lines.len = kept;
}

static void inline_child(Nester *nester, SampleRecord *caller, const Node *child)
{
    size_t known = caller->inlinees.len;
    SampleRecord *inlinee = sample_add_inlinee(nester->arena, caller, child->site, child->name);
    if (caller->inlinees.len > known)
        *inlinee = *child->record;
    else
        sample_record_merge(nester->arena, inlinee, child->record, 1);
    if (nester->merged_bases)
        inlinee->attributes |= SAMPLE_COPIED_INTO_BASE;
    saturate_add(&caller->total, child->record->total);
    deduct_call(caller, child);
}

static void nest_children(Nester *nester, Node *node)
{
    SampleRecord inlined_calls = {0};
    rank_children(node);
    vec_each (child, &node->children) {
        nest_children(nester, child);
        if (!child->record)
            continue;
        child->record->context = (SampleContext){0};
        if (!node->record || nester->merged_bases)
            sample_profile_merge(nester->arena, &nester->nested, child->record, 1);
        if (node->record) {
            inline_child(nester, node->record, child);
            SampleLine *line = sample_add_line(&nester->scratch, &inlined_calls, child->site);
            sample_add_target(&nester->scratch, line, child->name);
        }
    }
    if (inlined_calls.lines.len > 0)
        remove_calls(node->record, &inlined_calls);
}

SampleProfile sample_nest(Arena *arena, SampleProfile *source, bool merged_bases)
{
    Nester nester = {.arena = arena, .merged_bases = merged_bases};
    nester.nested = (SampleProfile){.traits = source->traits, .symbols = source->symbols};
    nester.nested.traits.has_contexts = false;
    sample_profile_settle(source);
    Node root = {0};
    vec_each (record, &source->records)
        add_to_tree(&nester.scratch, &root, *record);
    nest_children(&nester, &root);
    arena_free(&nester.scratch);
    sample_profile_settle(&nester.nested);
    return nester.nested;
}
