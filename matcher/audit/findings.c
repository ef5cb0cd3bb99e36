#include "matcher/audit/findings.h"

void counts_add(FateCounts *counts, Fate fate, uint64_t amount)
{
    saturate_add(fate == FATE_UNCHECKED ? &counts->unchecked : &counts->total, amount);
    if (fate == FATE_RECOVERED)
        saturate_add(&counts->recovered, amount);
    if (fate == FATE_LOST)
        saturate_add(&counts->lost, amount);
}

uint64_t counts_at_risk(FateCounts counts)
{
    saturate_add(&counts.lost, counts.recovered);
    return counts.lost;
}

uint64_t counts_fresh(FateCounts counts)
{
    return counts.total - MIN_OF(counts.total, counts_at_risk(counts));
}

void counts_add_on_line(Arena *arena, IdMap *lines, uint32_t line, Fate fate, uint64_t amount)
{
    if (amount == 0)
        return;
    IdEntry *entry = idmap_insert(arena, lines, line, NULL);
    if (!entry->value)
        entry->value = NEW(arena, FateCounts);
    counts_add(entry->value, fate, amount);
}

void fates_keep_best(Arena *arena, IdMap *fates, uint64_t key, Fate fate)
{
    bool is_new;
    IdEntry *entry = idmap_insert(arena, fates, key, &is_new);
    if (is_new || fate < entry->number)
        entry->number = fate;
}

void findings_count(Findings *findings, Fate fate, bool is_applied, uint64_t amount)
{
    counts_add(&findings->counts, fate, amount);
    if (is_applied)
        saturate_add(&findings->applied, amount);
    if (is_applied && fate == FATE_LOST)
        saturate_add(&findings->misapplied, amount);
}

static int order_functions(const void *first, const void *second)
{
    const FunctionFinding *a = first, *b = second;
    if (counts_at_risk(a->counts) != counts_at_risk(b->counts))
        return ORDER_OF(counts_at_risk(b->counts), counts_at_risk(a->counts));
    if (a->state != b->state)
        return ORDER_OF(b->state, a->state);
    if (a->counts.total != b->counts.total)
        return ORDER_OF(b->counts.total, a->counts.total);
    int order = str_compare(a->symbol, b->symbol);
    return order ? order : str_compare(a->module->source.name, b->module->source.name);
}

static int order_misses(const Miss *a, const Miss *b)
{
    return a->is_lost != b->is_lost ? ORDER_OF(b->is_lost, a->is_lost)
                                    : ORDER_OF(b->amount, a->amount);
}

static int order_entries(const void *first, const void *second)
{
    const UnmatchedEntry *a = first, *b = second;
    int order = order_misses(&a->miss, &b->miss);
    return order ? order : str_compare(a->symbol, b->symbol);
}

static int order_contexts(const void *first, const void *second)
{
    const UnmatchedContext *a = first, *b = second;
    int order = order_misses(&a->miss, &b->miss);
    return order ? order : ORDER_OF(a->id, b->id);
}

void findings_sort(Findings *findings)
{
    vec_sort(&findings->functions, order_functions);
    vec_sort(&findings->entries, order_entries);
    vec_sort(&findings->contexts, order_contexts);
}
