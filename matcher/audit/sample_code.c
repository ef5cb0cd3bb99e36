#include "matcher/audit/sample_code.h"

#include "base/path.h"
#include "matcher/stale/names.h"
#include "matcher/stale/sites.h"

typedef struct {
    Arena *arena;
    const FunctionTable *table;
    bool is_flow_sensitive;
    FunctionCodes codes;
    IdMap by_subprogram; /* NULL for a function without samples. */
    IdMap records;       /* The set of those that have code. */
    IdMap anchors;       /* The set of those from inlined copies, which repeat a great deal. */
} Collector;

const SampleRecord *code_record_of(const FunctionTable *table, const ModuleFunction *function)
{
    return function_is_renamed(function)
               ? sample_find_function(&table->profile->flat, function->rename.from)
               : function_table_own_record(table, function);
}

static FunctionCode *add_code(Collector *collector, FunctionCode code)
{
    FunctionCode *added = NEW(collector->arena, FunctionCode);
    *added = code;
    vec_push(collector->arena, &collector->codes, added);
    idmap_insert(collector->arena, &collector->records, (uintptr_t)code.record, NULL);
    return added;
}

static void add_definition(Collector *collector, const ModuleFunction *function)
{
    const IrFunction *ir = function->ir;
    const SampleRecord *record = code_record_of(collector->table, function);
    if (!record || !ir->is_definition)
        return;
    FunctionCode *code = add_code(
        collector,
        (FunctionCode){ir->name, record, function, ir->subprogram, function->descriptor,
                       anchors_of_instructions(collector->arena, collector->table->profile, ir)});
    idmap_insert(collector->arena, &collector->by_subprogram, (uintptr_t)ir->subprogram, NULL)
        ->value = code;
}

static const SampleRecord *record_named(const Collector *collector, Str symbol)
{
    const LoadedProfile *profile = collector->table->profile;
    return sample_find_function(&profile->flat,
                                sample_name(name_selected(symbol, profile->keep_unique)));
}

/* Of the function that the frame lies in; NULL if that has no samples. */
static FunctionCode *code_at(Collector *collector, const IrLocation *frame)
{
    const IrSubprogram *subprogram = frame->scope->subprogram;
    bool is_new;
    IdEntry *entry =
        idmap_insert(collector->arena, &collector->by_subprogram, (uintptr_t)subprogram, &is_new);
    const SampleRecord *record = is_new ? record_named(collector, subprogram->name) : NULL;
    if (record)
        entry->value = add_code(
            collector, (FunctionCode){subprogram->name, record, NULL, subprogram,
                                      function_table_descriptor(collector->table, record)});
    return entry->value;
}

static void add_anchor(Collector *collector, FunctionCode *code, Anchor anchor)
{
    uint64_t parts[] = {(uintptr_t)code, sample_site_key(anchor.site), anchor.key};
    bool is_new;
    idmap_insert(collector->arena, &collector->anchors,
                 str_hash((Str){(const char *)parts, sizeof parts}), &is_new);
    if (is_new)
        vec_push(collector->arena, &code->anchors, anchor);
}

static void add_site(Collector *collector, FunctionCode *code, CodeSite site)
{
    vec_push(collector->arena, &code->sites, site);
}

static void add_line(Collector *collector, const IrLocation *frame, bool takes_samples)
{
    FunctionCode *code = code_at(collector, frame);
    SampleTraits traits = {.flow_sensitive = collector->is_flow_sensitive};
    if (code && !collector->table->profile->traits.probe_based)
        add_site(collector, code,
                 (CodeSite){site_of_frame(traits, frame), frame->line, takes_samples});
}

/* `frame` is where the call lies in its own function. */
static void add_call(Collector *collector, const IrLocation *frame, Anchor anchor, bool is_inlined)
{
    FunctionCode *code = code_at(collector, frame);
    if (code && is_inlined)
        add_anchor(collector, code, anchor);
    if (code && collector->table->profile->traits.probe_based)
        add_site(collector, code, (CodeSite){anchor.site, frame->line, true});
    add_line(collector, frame, true);
}

static void add_calls(Collector *collector, const IrModule *module)
{
    const LoadedProfile *profile = collector->table->profile;
    Anchor anchor;
    vec_each (function, &module->functions)
        vec_each (call, &(*function)->calls)
            if (anchor_in_innermost_frame(profile, call, &anchor))
                add_call(collector, call->location, anchor, call->location->inlined_at != NULL);
    /* LLVM matches before it inlines, so it sees a call where only the callee's arithmetic is left.
     */
    vec_each (frame, &module->inlinings) {
        code_at(collector, *frame);
        if (anchor_of_inlining(profile, *frame, &anchor))
            add_call(collector, (*frame)->inlined_at, anchor, true);
    }
}

/* A descriptor outlives all the code of a function that was inlined and optimised away. */
static void add_descriptors(Collector *collector, const IrModule *module)
{
    vec_each (descriptor, &module->probe_descriptors) {
        const SampleRecord *record = record_named(collector, descriptor->name);
        if (record && !idmap_find(&collector->records, (uintptr_t)record))
            add_code(collector, (FunctionCode){descriptor->name, record, .descriptor = descriptor});
    }
}

static int order_sites(const void *first, const void *second)
{
    const CodeSite *a = first, *b = second;
    int order = sample_site_compare(a->site, b->site);
    return order ? order : ORDER_OF(b->line, a->line);
}

static void settle_sites(CodeSites *sites)
{
    vec_sort(sites, order_sites);
    CodeSites kept = {sites->items};
    vec_each (site, sites) {
        if (kept.len > 0 && sample_site_compare(vec_last(&kept)->site, site->site) == 0)
            vec_last(&kept)->takes_samples |= site->takes_samples;
        else
            kept.items[kept.len++] = *site;
    }
    sites->len = kept.len;
}

FunctionCodes code_of_module(Arena *arena, const FunctionTable *table, bool is_flow_sensitive)
{
    const IrModule *module = table->module;
    Collector collector = {arena, table, is_flow_sensitive};
    vec_each (function, &table->functions)
        add_definition(&collector, function);
    add_calls(&collector, module);
    vec_each (frame, &module->locations)
        add_line(&collector, *frame, false);
    vec_each (frame, &module->instruction_locations)
        add_line(&collector, *frame, true);
    if (table->profile->traits.probe_based)
        add_descriptors(&collector, module);
    vec_each (code, &collector.codes) {
        anchors_sort(arena, &(*code)->anchors);
        settle_sites(&(*code)->sites);
    }
    return collector.codes;
}

/* Modules may spell a header's folder differently. */
bool code_has_same_origin(const FunctionCode *a, const FunctionCode *b)
{
    const IrSubprogram *first = a->subprogram, *second = b->subprogram;
    if (!first || !second)
        return first == second;
    return first->line == second->line &&
           str_eq(path_name(first->file->name), path_name(second->file->name));
}

FunctionCode code_copy(Arena *arena, const FunctionCode *code)
{
    FunctionCode copy = *code;
    copy.anchors = (Anchors){0};
    copy.sites = (CodeSites){0};
    vec_each (anchor, &code->anchors)
        vec_push(arena, &copy.anchors, *anchor);
    vec_each (site, &code->sites)
        vec_push(arena, &copy.sites, *site);
    return copy;
}

static bool has_anchor(Anchors anchors, const Anchor *wanted)
{
    const Anchor *anchor = anchors_at(anchors, wanted->site);
    for (; anchor && anchor <= vec_last(&anchors); anchor++)
        if (sample_site_compare(anchor->site, wanted->site) != 0 || anchor->key == wanted->key)
            return sample_site_compare(anchor->site, wanted->site) == 0;
    return false;
}

void code_add(Arena *arena, FunctionCode *code, const FunctionCode *more)
{
    size_t known_anchors = code->anchors.len, known_sites = code->sites.len;
    vec_each (anchor, &more->anchors)
        if (!has_anchor((Anchors){code->anchors.items, known_anchors}, anchor))
            vec_push(arena, &code->anchors, *anchor);
    vec_each (site, &more->sites)
        if (!code_site_at((CodeSites){code->sites.items, known_sites}, site->site))
            vec_push(arena, &code->sites, *site);
    if (code->anchors.len > known_anchors)
        anchors_sort(arena, &code->anchors);
    if (code->sites.len > known_sites)
        settle_sites(&code->sites);
}

const CodeSite *code_site_from(CodeSites sites, SampleSite site)
{
    size_t index = sites_count_before(sites.items, sites.len, sizeof *sites.items, site);
    return index < sites.len ? &sites.items[index] : NULL;
}

const CodeSite *code_site_at(CodeSites sites, SampleSite site)
{
    const CodeSite *found = code_site_from(sites, site);
    return found && sample_site_compare(found->site, site) == 0 ? found : NULL;
}
