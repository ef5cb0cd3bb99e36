#include "matcher/sample/renaming.h"

#include "matcher/ir/guid.h"

static bool is_word_byte(char byte)
{
    return byte != ' ';
}

static Str take_word(Str *line)
{
    Str word = str_take_while(line, is_word_byte);
    *line = str_trim_left(*line);
    return word;
}

static void add_rule(Arena *arena, SampleRenaming *renaming, Str old_name, Str new_name)
{
    bool added;
    StrEntry *entry = strmap_insert(arena, &renaming->by_text, old_name, &added);
    if (!added)
        return;
    Str *kept = NEW(arena, Str);
    *kept = new_name;
    entry->value = kept;
    idmap_insert(arena, &renaming->by_guid, guid_of(old_name), NULL)->value = kept;
}

bool sample_renaming_parse(Arena *arena, const Source *source, SampleRenaming *renaming, Diag *diag)
{
    Str rest = str_skip_bom(source->text);
    for (size_t number = 1; rest.len > 0; number++) {
        Str line = str_trim(str_take_line(&rest));
        if (line.len == 0 || line.ptr[0] == '#')
            continue;
        Str old_name = take_word(&line), new_name = take_word(&line);
        if (new_name.len == 0 || line.len > 0) {
            diag_fail(diag, "%.*s:%zu: unexpected line in remapping file", STR_ARG(source->name),
                      number);
            diag_note(diag, NULL, (Str){0}, "expected 'old_symbol new_symbol'");
            return false;
        }
        add_rule(arena, renaming, old_name, new_name);
    }
    return true;
}

/* A name that is known only by its MD5 stays of that kind. */
static SampleName new_name(const SampleRenaming *renaming, SampleName name)
{
    if (sample_name_is_md5(name)) {
        const Str *text = idmap_get(&renaming->by_guid, name.md5);
        return text ? sample_name_from_md5(guid_of(*text)) : name;
    }
    const Str *text = strmap_get(&renaming->by_text, name.text);
    name = text ? sample_name(*text) : name;
    return renaming->to_md5 ? sample_name_from_md5(guid_of(name.text)) : name;
}

static SampleContext rename_context(Arena *arena, const SampleRenaming *renaming,
                                    SampleContext context)
{
    if (context.len == 0)
        return context;
    SampleFrame *frames = NEW_ARRAY(arena, SampleFrame, context.len);
    for (size_t i = 0; i < context.len; i++)
        frames[i] = (SampleFrame){new_name(renaming, context.items[i].name), context.items[i].site};
    return (SampleContext){frames, context.len};
}

/* Returns false if a count saturated. */
static bool rename_body(Arena *arena, const SampleRenaming *renaming, const SampleRecord *record,
                        SampleRecord *copy)
{
    bool fits = true;
    vec_each (line, &record->lines) {
        SampleLine *same = sample_add_line(arena, copy, line->site);
        same->count = line->count;
        vec_each (target, &line->targets) {
            SampleTarget *sum = sample_add_target(arena, same, new_name(renaming, target->name));
            fits &= saturate_add(&sum->count, target->count);
        }
    }
    vec_each (vtable, &record->vtables) {
        SampleVtable *sum =
            sample_add_vtable(arena, copy, vtable->site, new_name(renaming, vtable->name));
        fits &= saturate_add(&sum->count, vtable->count);
    }
    return fits;
}

static SampleMergeResult rename_inlinee(Arena *arena, const SampleRenaming *renaming,
                                        const SampleInlinee *inlinee, SampleRecord *caller)
{
    size_t known = caller->inlinees.len;
    SampleRecord *into =
        sample_add_inlinee(arena, caller, inlinee->site, new_name(renaming, inlinee->record->name));
    if (caller->inlinees.len > known)
        return sample_record_rename(arena, renaming, inlinee->record, into);
    SampleRecord same_named = {0};
    SampleMergeResult result = sample_record_rename(arena, renaming, inlinee->record, &same_named);
    return sample_merge_first_fault(result, sample_record_merge(arena, into, &same_named, 1));
}

SampleMergeResult sample_record_rename(Arena *arena, const SampleRenaming *renaming,
                                       const SampleRecord *record, SampleRecord *copy)
{
    copy->name = new_name(renaming, record->name);
    copy->context = rename_context(arena, renaming, record->context);
    copy->total = record->total;
    copy->head = record->head;
    copy->checksum = record->checksum;
    copy->attributes = record->attributes;
    SampleMergeResult result =
        rename_body(arena, renaming, record, copy) ? SAMPLE_MERGED : SAMPLE_MERGE_OVERFLOW;
    vec_each (inlinee, &record->inlinees)
        result = sample_merge_first_fault(result, rename_inlinee(arena, renaming, inlinee, copy));
    return result;
}
