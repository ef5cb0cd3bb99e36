/* The tables within one record. */
#include "matcher/sample/profile.h"

static int compare_targets(const void *a, const void *b)
{
    return sample_name_compare(((const SampleTarget *)a)->name, ((const SampleTarget *)b)->name);
}

static int compare_lines(const void *a, const void *b)
{
    return sample_site_compare(((const SampleLine *)a)->site, ((const SampleLine *)b)->site);
}

static int compare_inlinees(const void *first, const void *second)
{
    const SampleInlinee *a = first, *b = second;
    int order = sample_site_compare(a->site, b->site);
    return order ? order : sample_name_compare(a->record->name, b->record->name);
}

static int compare_vtables(const void *first, const void *second)
{
    const SampleVtable *a = first, *b = second;
    int order = sample_site_compare(a->site, b->site);
    return order ? order : sample_name_compare(a->name, b->name);
}

static const TableKind target_kind = {sizeof(SampleTarget), compare_targets};
static const TableKind line_kind = {sizeof(SampleLine), compare_lines};
static const TableKind inlinee_kind = {sizeof(SampleInlinee), compare_inlinees};
static const TableKind vtable_kind = {sizeof(SampleVtable), compare_vtables};

SampleRecord *sample_find_inlinee(const SampleRecord *caller, SampleSite site, SampleName name)
{
    SampleInlinee key = {site, &(SampleRecord){.name = name}};
    const SampleInlinee *found = table_find(&caller->inlinees.any, &inlinee_kind, &key);
    return found ? found->record : NULL;
}

SampleLine *sample_find_line(const SampleRecord *record, SampleSite site)
{
    return table_find(&record->lines.any, &line_kind, &(SampleLine){.site = site});
}

SampleTarget *sample_find_target(const SampleLine *line, SampleName name)
{
    return table_find(&line->targets.any, &target_kind, &(SampleTarget){.name = name});
}

SampleRecord *sample_add_inlinee(Arena *arena, SampleRecord *caller, SampleSite site,
                                 SampleName name)
{
    SampleRecord *record = sample_find_inlinee(caller, site, name);
    if (record)
        return record;
    record = NEW(arena, SampleRecord);
    record->name = name;
    table_add(arena, &caller->inlinees.any, &inlinee_kind, &(SampleInlinee){site, record});
    return record;
}

SampleLine *sample_add_line(Arena *arena, SampleRecord *record, SampleSite site)
{
    return table_add(arena, &record->lines.any, &line_kind, &(SampleLine){.site = site});
}

SampleTarget *sample_add_target(Arena *arena, SampleLine *line, SampleName name)
{
    return table_add(arena, &line->targets.any, &target_kind, &(SampleTarget){.name = name});
}

SampleVtable *sample_add_vtable(Arena *arena, SampleRecord *record, SampleSite site,
                                SampleName name)
{
    SampleVtable key = {.site = site, .name = name};
    return table_add(arena, &record->vtables.any, &vtable_kind, &key);
}

/* How many items lie before the site, or at it too. Each item begins with its site. */
static size_t count_up_to(const Table *table, size_t item_size, SampleSite site, bool inclusive)
{
    size_t start = 0, end = table->len;
    while (start < end) {
        size_t middle = start + (end - start) / 2;
        const void *item = (const char *)table->items + middle * item_size;
        int order = sample_site_compare(*(const SampleSite *)item, site);
        if (order < 0 || (order == 0 && inclusive))
            start = middle + 1;
        else
            end = middle;
    }
    return start;
}

static const void *items_at(const Table *table, size_t item_size, SampleSite site, size_t *count)
{
    size_t start = count_up_to(table, item_size, site, false);
    *count = count_up_to(table, item_size, site, true) - start;
    return *count > 0 ? (const char *)table->items + start * item_size : NULL;
}

SampleInlineeRun sample_inlinees_at(const SampleRecord *caller, SampleSite site)
{
    SampleInlineeRun run;
    run.items = items_at(&caller->inlinees.any, sizeof(SampleInlinee), site, &run.len);
    return run;
}

SampleVtableRun sample_vtables_at(const SampleRecord *record, SampleSite site)
{
    SampleVtableRun run;
    run.items = items_at(&record->vtables.any, sizeof(SampleVtable), site, &run.len);
    return run;
}

bool sample_ends_site(const SampleRecord *caller, const SampleInlinee *inlinee)
{
    return inlinee == vec_last(&caller->inlinees) ||
           sample_site_compare(inlinee->site, inlinee[1].site) != 0;
}

void sample_record_settle(SampleRecord *record)
{
    table_settle(&record->lines.any, &line_kind);
    table_settle(&record->inlinees.any, &inlinee_kind);
    table_settle(&record->vtables.any, &vtable_kind);
    vec_each (line, &record->lines)
        table_settle(&line->targets.any, &target_kind);
    vec_each (inlinee, &record->inlinees)
        sample_record_settle(inlinee->record);
}

static uint64_t count_at_first_site(const SampleRecord *record, bool has_contexts)
{
    const SampleLine *line = record->lines.len ? record->lines.items : NULL;
    const SampleInlinee *first = record->inlinees.len ? record->inlinees.items : NULL;
    if (!first || (line && sample_site_compare(line->site, first->site) < 0))
        return line ? line->count : 0;
    uint64_t count = 0;
    SampleInlineeRun run = sample_inlinees_at(record, first->site);
    vec_each (inlinee, &run)
        saturate_add(&count, sample_entry_estimate(inlinee->record, has_contexts));
    return count;
}

uint64_t sample_entry_estimate(const SampleRecord *record, bool has_contexts)
{
    if (has_contexts && record->head > 0)
        return record->head;
    uint64_t count = count_at_first_site(record, has_contexts);
    return count > 0 ? count : record->total > 0;
}

void sample_record_add_label(Buf *out, const SampleRecord *record)
{
    if (record->context.len > 0)
        sample_context_add(out, record->context);
    else
        sample_name_add(out, record->name);
}

Str sample_record_label(Buf *room, const SampleRecord *record)
{
    room->len = 0;
    sample_record_add_label(room, record);
    return buf_str(room);
}
