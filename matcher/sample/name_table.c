#include "matcher/sample/name_table.h"

static void add_name(Arena *arena, SampleNameTable *table, SampleName name)
{
    bool added;
    if (sample_name_is_md5(name))
        idmap_insert(arena, &table->index_of_md5, name.md5, &added);
    else
        strmap_insert(arena, &table->index_of_text, name.text, &added);
    if (added)
        vec_push(arena, &table->names, name);
}

static void add_names(Arena *arena, SampleNameTable *table, const SampleRecord *record,
                      bool with_vtables)
{
    add_name(arena, table, record->name);
    vec_each (frame, &record->context)
        add_name(arena, table, frame->name);
    vec_each (line, &record->lines)
        vec_each (target, &line->targets)
            add_name(arena, table, target->name);
    vec_each (inlinee, &record->inlinees)
        add_names(arena, table, inlinee->record, with_vtables);
    if (with_vtables)
        vec_each (vtable, &record->vtables)
            add_name(arena, table, vtable->name);
}

static uint64_t *index_slot(const SampleNameTable *table, SampleName name)
{
    return sample_name_is_md5(name) ? &idmap_find(&table->index_of_md5, name.md5)->number
                                    : &strmap_find(&table->index_of_text, name.text)->number;
}

static int compare_names(const void *a, const void *b)
{
    return sample_name_compare(*(const SampleName *)a, *(const SampleName *)b);
}

SampleNameTable sample_name_table(Arena *arena, const SampleProfile *profile, bool with_vtables)
{
    SampleNameTable table = {0};
    vec_each (record, &profile->records)
        add_names(arena, &table, *record, with_vtables);
    vec_sort(&table.names, compare_names);
    for (size_t i = 0; i < table.names.len; i++)
        *index_slot(&table, table.names.items[i]) = i;
    return table;
}

uint64_t sample_name_index(const SampleNameTable *table, SampleName name)
{
    return *index_slot(table, name);
}
