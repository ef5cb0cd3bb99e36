#include "matcher/audit/sample_audit_state.h"

#include "matcher/stale/names.h"

static void declare_name(SampleAudit *audit, Str name)
{
    idmap_insert(audit->arena, &audit->names, loaded_text_key(&audit->profile, name), NULL);
}

/* So that no module takes the entry of another module's function for a rename. */
static void declare_names(SampleAudit *audit, const IrModule *module)
{
    vec_each (function, &module->functions) {
        declare_name(audit, (*function)->name);
        declare_name(audit, name_own(*function, audit->profile.keep_unique));
    }
    vec_each (frame, &module->inlinings)
        declare_name(audit, (*frame)->scope->subprogram->name);
    vec_each (descriptor, &module->probe_descriptors)
        declare_name(audit, descriptor->name);
}

/* A function that is only a caller in contexts has no record. It gets one with those calls, and no
 * samples, so that they are matched like any other. */
static void add_context_callers(Arena *arena, LoadedProfile *profile)
{
    IdMap added = {0};
    vec_each (record, &profile->selection.records) {
        SampleContext context = (*record)->context;
        for (size_t i = 0; i + 1 < context.len; i++) {
            const SampleFrame *frame = &context.items[i];
            size_t known = profile->flat.records.len;
            SampleRecord *caller = sample_add_function(arena, &profile->flat, frame->name);
            if (profile->flat.records.len > known)
                idmap_insert(arena, &added, (uintptr_t)caller, NULL);
            if (idmap_find(&added, (uintptr_t)caller))
                sample_add_target(arena, sample_add_line(arena, caller, frame->site),
                                  frame[1].name);
        }
    }
    sample_profile_settle(&profile->flat);
}

SampleAudit *sample_audit_new(Arena *arena, const SampleFile *file, SampleThresholds thresholds,
                              AuditSettings settings, const IrModule *modules, size_t count)
{
    SampleAudit *audit = NEW(arena, SampleAudit);
    *audit = (SampleAudit){arena, loaded_whole(arena, file), thresholds, settings};
    add_context_callers(arena, &audit->profile);
    for (size_t i = 0; i < count; i++) {
        vec_push(arena, &audit->modules, (AuditedModule){&modules[i]});
        declare_names(audit, &modules[i]);
    }
    return audit;
}

static bool has_discriminators(const IrModule *ir)
{
    vec_each (function, &ir->functions)
        vec_each (call, &(*function)->calls)
            if (call->location && call->location->scope->discriminator != 0)
                return true;
    vec_each (frame, &ir->locations)
        if ((*frame)->scope->discriminator != 0)
            return true;
    return false;
}

static void index_code(Arena *arena, AuditedModule *module, FunctionCode *code)
{
    uint64_t key = loaded_key(module->rules.profile, code->record->name);
    idmap_insert(arena, &module->codes, key, NULL)->value = code;
}

void sample_audit_fit(Arena *arena, const SampleAudit *audit, size_t index)
{
    AuditedModule *module = &audit->modules.items[index];
    module->rules = (FitRules){&audit->profile,
                               audit->settings,
                               {&module->former_keys, &audit->former_keys},
                               audit->thresholds.max_calls};
    module->rules.by_lines_alone = !audit->profile.traits.probe_based &&
                                   !audit->settings.at_matching_point &&
                                   !has_discriminators(module->ir);
    Arena for_module = {0}, for_function = {0};
    FunctionCodes codes =
        code_of_module(&for_module, &module->table, audit->settings.is_flow_sensitive);
    vec_each (code, &codes) {
        if ((*code)->definition)
            vec_push(arena, &module->definitions,
                     sample_fit_function(arena, &for_function, &module->rules, *code));
        else
            vec_push(arena, &module->inlinees, code_copy(arena, *code));
        arena_reset(&for_function);
    }
    arena_free(&for_function);
    arena_free(&for_module);
    vec_each (code, &module->inlinees)
        index_code(arena, module, code);
    vec_each (fit, &module->definitions)
        index_code(arena, module, &fit->code);
}
