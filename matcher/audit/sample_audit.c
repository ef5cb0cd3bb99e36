#include "matcher/audit/sample_audit_state.h"

#include "base/path.h"
#include "matcher/stale/module_order.h"
#include "matcher/stale/names.h"
#include "matcher/stale/renames.h"

SampleAudit *sample_audit_new(Arena *arena, const SampleFile *file, SampleThresholds thresholds)
{
    SampleAudit *audit = NEW(arena, SampleAudit);
    *audit = (SampleAudit){arena, loaded_whole(arena, file), thresholds};
    return audit;
}

static void declare_name(SampleAudit *audit, Str name)
{
    idmap_insert(audit->arena, &audit->names, loaded_text_key(&audit->profile, name), NULL);
}

void sample_audit_declare(SampleAudit *audit, const IrModule *module)
{
    vec_each (function, &module->functions) {
        declare_name(audit, (*function)->name);
        declare_name(audit, name_own(*function, audit->profile.keep_unique));
    }
    vec_each (frame, &module->inlinings)
        declare_name(audit, (*frame)->scope->subprogram->name);
    vec_each (descriptor, &module->probe_descriptors) {
        declare_name(audit, descriptor->name);
        idmap_insert(audit->arena, &audit->descriptors, descriptor->guid, NULL);
        idmap_insert(audit->arena, &audit->checksums,
                     audit_checksum_key(descriptor->guid, descriptor->checksum), NULL);
    }
}

typedef struct {
    Arena *arena, scratch; /* The second lasts for one function. */
    const SampleAudit *audit;
    FunctionTable table;
    Renames *renames;
    bool *is_searched; /* By function. */
} ModuleAudit;

/* Returns whether this was the function's turn. */
static bool search_callees(ModuleAudit *module, const ModuleFunction *function)
{
    const SampleRecord *record = renames_record(module->renames, &module->table, function);
    if (!record || !function->ir->is_definition || module->is_searched[function->ir->index])
        return false;
    module->is_searched[function->ir->index] = true;
    Arena *scratch = &module->scratch;
    Anchors all = anchors_of_instructions(scratch, &module->audit->profile, function->ir);
    Anchors calls = anchors_calls(scratch, anchors_first_at_sites(scratch, all));
    Anchors sampled = anchors_of_record(scratch, &module->audit->profile, record);
    if (MAX_OF(calls.len, sampled.len) <= module->audit->thresholds.max_calls)
        renames_align(module->renames, scratch, calls, sampled);
    arena_reset(scratch);
    return true;
}

/* First in LLVM's order; then those that it leaves out, or recognises only after their turn. */
static void find_renames(ModuleAudit *module)
{
    ModuleFunctions order = order_by_module(module->arena, &module->table);
    vec_each (function, &order)
        search_callees(module, *function);
    ModuleFunctions waiting = {0};
    vec_each (function, &module->table.functions)
        vec_push(module->arena, &waiting, function);
    for (size_t i = 0; i < waiting.len; i++) {
        const ModuleFunction *caller = waiting.items[i];
        if (!search_callees(module, caller))
            continue;
        vec_each (call, &caller->ir->calls)
            if (call->callee)
                vec_push(module->arena, &waiting,
                         &module->table.functions.items[call->callee->index]);
    }
}

static bool has_discriminators(const IrModule *ir)
{
    vec_each (function, &ir->functions)
        vec_each (call, &(*function)->calls)
            if (call->location && call->location->scope->discriminator != 0)
                return true;
    vec_each (frame, &ir->inlinings)
        if ((*frame)->inlined_at->scope->discriminator != 0)
            return true;
    return false;
}

static IdMap inlinings_by_host(Arena *arena, const IrModule *ir)
{
    IdMap by_host = {0};
    vec_each (frame, &ir->inlinings) {
        const IrLocation *call = (*frame)->inlined_at;
        if (call->inlined_at)
            continue;
        IdEntry *entry = idmap_insert(arena, &by_host, (uintptr_t)call->scope->subprogram, NULL);
        if (!entry->value)
            entry->value = NEW(arena, IrLocations);
        vec_push(arena, (IrLocations *)entry->value, *frame);
    }
    return by_host;
}

static FitRules rules_of(const ModuleAudit *module, const IrModule *ir)
{
    const LoadedProfile *profile = &module->audit->profile;
    FitRules rules = {profile, .max_calls = module->audit->thresholds.max_calls};
    if (!profile->traits.probe_based) {
        rules.inlinings = inlinings_by_host(module->arena, ir);
        rules.by_lines_alone = !has_discriminators(ir);
    }
    vec_each (function, &module->table.functions) {
        if (!function_is_renamed(function))
            continue;
        uint64_t key = loaded_text_key(profile, function->selected_name);
        idmap_insert(module->arena, &rules.former_keys, key, NULL)->number =
            loaded_key(profile, function->rename.from);
    }
    return rules;
}

/* Modules may spell a header's folder differently. */
uint64_t audit_origin(const IrSubprogram *subprogram)
{
    return subprogram ? str_hash(path_name(subprogram->file->name)) + subprogram->line : 0;
}

static void note_origins(Arena *arena, const LoadedProfile *profile, const IrModule *ir,
                         SampleModuleFit *module)
{
    vec_each (frame, &ir->inlinings) {
        const IrSubprogram *inlinee = (*frame)->scope->subprogram;
        idmap_insert(arena, &module->origins, loaded_text_key(profile, inlinee->name), NULL)
            ->number = audit_origin(inlinee);
    }
    vec_each (fit, &module->functions)
        idmap_insert(arena, &module->origins, loaded_key(profile, fit->record->name), NULL)
            ->number = audit_origin(fit->function->ir->subprogram);
}

const SampleModuleFit *sample_audit_fit(Arena *arena, const SampleAudit *audit, const IrModule *ir)
{
    ModuleAudit module = {arena, .audit = audit,
                          function_table_new(arena, ir, &audit->profile, NULL),
                          .is_searched = NEW_ARRAY(arena, bool, ir->functions.len)};
    module.renames =
        renames_new(arena, &module.table, (RenameRules){audit->thresholds, &audit->names});
    find_renames(&module);

    FitRules rules = rules_of(&module, ir);
    SampleModuleFit *fit = NEW(arena, SampleModuleFit);
    vec_each (function, &module.table.functions) {
        const SampleRecord *record = renames_record(module.renames, &module.table, function);
        if (record && function->ir->is_definition)
            vec_push(arena, &fit->functions,
                     fit_function(arena, &module.scratch, &rules, function, record));
        arena_reset(&module.scratch);
    }
    arena_free(&module.scratch);
    note_origins(arena, &audit->profile, ir, fit);
    return fit;
}
