#include "matcher/sample/sum.h"

#include "base/text.h"
#include "matcher/sample/hash_order.h"

static Str interned_text(SampleSum *sum, Str text)
{
    const StrEntry *known = strmap_find(&sum->names, text);
    if (known)
        return known->key;
    return strmap_insert(sum->arena, &sum->names, str_copy(sum->arena, text), NULL)->key;
}

static void intern_name(SampleSum *sum, SampleName *name)
{
    if (!sample_name_is_md5(*name))
        name->text = interned_text(sum, name->text);
}

static void intern_names(SampleSum *sum, SampleRecord *record)
{
    intern_name(sum, &record->name);
    /* A top-level record has its own copy of its frames. */
    vec_each (frame, &record->context)
        intern_name(sum, (SampleName *)&frame->name);
    vec_each (line, &record->lines)
        vec_each (target, &line->targets)
            intern_name(sum, &target->name);
    vec_each (vtable, &record->vtables)
        intern_name(sum, &vtable->name);
    vec_each (inlinee, &record->inlinees)
        intern_names(sum, inlinee->record);
}

static bool add_traits(SampleSum *sum, SampleTraits added, Diag *diag)
{
    SampleTraits *traits = &sum->profile.traits;
    if (sum->files == 0)
        *traits = added;
    if (traits->probe_based != added.probe_based)
        return diag_fail(diag, "cannot merge probe-based profile with non-probe-based profile");
    if (traits->has_contexts != added.has_contexts)
        return diag_fail(diag, "cannot merge CS profile with non-CS profile");
    traits->preinlined |= added.preinlined;
    sum->has_text_names |= !added.md5_names;
    traits->partial |= added.partial;
    traits->flow_sensitive |= added.flow_sensitive;
    if (added.md5_names && !traits->md5_names) {
        traits->md5_names = true;
        sample_profile_set_records(sum->arena, &sum->profile, sum->profile.records);
    }
    return true;
}

static void report_fault(Diag *diag, Str path, const SampleRecord *record, SampleMergeResult fault)
{
    Buf line = buf_new(diag->text.arena);
    buf_printf(&line, "%.*s: ", STR_ARG(path));
    sample_record_add_label(&line, record);
    buf_printf(&line, ": %s\n", sample_merge_message(fault));
    text_add_visible(&diag->text, buf_str(&line));
}

static void add_records(SampleSum *sum, SampleRecords records, Str path, uint64_t weight,
                        Diag *diag)
{
    Arena scratch = {0};
    vec_each (each, &records) {
        SampleRecord renamed = {0}, *record = sum->renaming ? &renamed : *each;
        SampleMergeResult result = SAMPLE_MERGED;
        intern_names(sum, *each);
        if (sum->renaming)
            result = sample_record_rename(&scratch, sum->renaming, *each, &renamed);
        result = sample_merge_first_fault(
            result, sample_profile_merge(sum->arena, &sum->profile, record, weight));
        if (result != SAMPLE_MERGED)
            report_fault(diag, path, record, result);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
}

static void add_symbols(SampleSum *sum, StrList symbols)
{
    vec_each (symbol, &symbols)
        vec_push(sum->arena, &sum->profile.symbols, interned_text(sum, *symbol));
}

SampleSumResult sample_sum_add(SampleSum *sum, Str path, uint64_t weight, SampleError *error,
                               Diag *diag)
{
    /* A first file that needs no change becomes the sum without being copied. */
    bool is_whole_sum = sum->files == 0 && weight == 1 && !sum->renaming;
    Arena scratch = {0}, *arena = is_whole_sum ? sum->arena : &scratch;
    SampleSumResult result = SAMPLE_SUM_ADDED;
    SampleFile file;
    if (!sample_read(arena, path, sum->options, &file, error)) {
        error->message = str_copy(sum->arena, error->message);
        error->note = str_copy(sum->arena, error->note);
        result = SAMPLE_SUM_UNREADABLE;
    } else if (!add_traits(sum, file.profile.traits, diag)) {
        result = SAMPLE_SUM_WRONG_KIND;
    } else if (is_whole_sum) {
        sum->profile.symbols = file.profile.symbols;
        sample_profile_set_records(arena, &sum->profile, sample_hash_order(arena, &file.profile));
    } else {
        add_symbols(sum, file.profile.symbols);
        add_records(sum, sample_hash_order(arena, &file.profile), path, weight, diag);
    }
    sum->files += result == SAMPLE_SUM_ADDED;
    arena_free(&scratch);
    return result;
}

void sample_sum_finish(SampleSum *sum, Diag *diag)
{
    if (sum->profile.traits.md5_names && sum->has_text_names) {
        SampleSum hashed = {sum->arena, .renaming = &(SampleRenaming){.to_md5 = true},
                            .profile = {sum->profile.traits, .symbols = sum->profile.symbols}};
        add_records(&hashed, sum->profile.records, STR("the sum"), 1, diag);
        sum->profile = hashed.profile;
    }
    sample_profile_settle(&sum->profile);
}
