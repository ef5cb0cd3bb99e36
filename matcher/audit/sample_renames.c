/* Finds the functions that have taken the entry of another name: within each module as LLVM does,
 * and then across the program by their names. */
#include "matcher/audit/sample_audit_state.h"
#include "matcher/stale/module_order.h"
#include "matcher/stale/names.h"
#include "matcher/stale/renames.h"

typedef struct {
    Arena arena, scratch; /* The second lasts for one function. */
    const SampleAudit *audit;
    FunctionTable *table;
    Renames *renames;
    bool *is_searched; /* By function. */
} RenameSearch;

/* Returns whether this was the function's turn. */
static bool search_callees(RenameSearch *search, const ModuleFunction *function)
{
    const SampleRecord *record = code_record_of(search->table, function);
    if (!record || !function->ir->is_definition || search->is_searched[function->ir->index])
        return false;
    search->is_searched[function->ir->index] = true;
    Arena *scratch = &search->scratch;
    Anchors all = anchors_of_instructions(scratch, &search->audit->profile, function->ir);
    Anchors calls = anchors_calls(scratch, anchors_first_at_sites(scratch, all));
    Anchors sampled = anchors_of_record(scratch, &search->audit->profile, record);
    if (MAX_OF(calls.len, sampled.len) <= search->audit->thresholds.max_calls)
        renames_align(search->renames, scratch, calls, sampled);
    arena_reset(scratch);
    return true;
}

/* The functions that LLVM leaves out, or recognises only after their turn. */
static void search_remaining(RenameSearch *search)
{
    ModuleFunctions waiting = {0};
    vec_each (function, &search->table->functions)
        vec_push(&search->arena, &waiting, function);
    for (size_t i = 0; i < waiting.len; i++) {
        const ModuleFunction *caller = waiting.items[i];
        if (!search_callees(search, caller))
            continue;
        vec_each (call, &caller->ir->calls)
            if (call->callee)
                vec_push(&search->arena, &waiting,
                         &search->table->functions.items[call->callee->index]);
    }
}

void sample_audit_find_renames(Arena *arena, const SampleAudit *audit, size_t index)
{
    AuditedModule *module = &audit->modules.items[index];
    size_t count = module->ir->functions.len;
    module->table = function_table_new(arena, module->ir, &audit->profile, NULL);
    RenameSearch search = {.audit = audit, &module->table};
    search.is_searched = NEW_ARRAY(&search.arena, bool, count);
    search.renames =
        renames_new(&search.arena, search.table, (RenameRules){audit->thresholds, &audit->names});
    ModuleFunctions order = order_by_module(&search.arena, search.table);
    vec_each (function, &order)
        search_callees(&search, *function);
    module->llvm_finds_rename = NEW_ARRAY(arena, bool, count);
    for (size_t i = 0; i < count; i++)
        module->llvm_finds_rename[i] = function_is_renamed(&module->table.functions.items[i]);
    search_remaining(&search);
    arena_free(&search.scratch);
    arena_free(&search.arena);
}

/* The unused entries and the new functions that share a name once their parameters are left out. */
typedef struct {
    VEC(const SampleRecord *) records;
    ModuleFunctions functions; /* An inline function is here once for each module. */
} Overloads;

typedef Str ShortName(Arena *arena, Str symbol);

static uint64_t selected_key(const SampleAudit *audit, const ModuleFunction *function)
{
    return loaded_text_key(&audit->profile, function->selected_name);
}

static Str short_name_of(Arena *arena, ShortName *shorten, Str symbol)
{
    return shorten(arena, str_take_until(&symbol, '.'));
}

/* The keys of the entries that were taken, and of the functions that the profile knows or that took
 * one. */
static void note_settled(Arena *arena, const SampleAudit *audit, IdMap *entries, IdMap *functions)
{
    vec_each (module, &audit->modules) {
        vec_each (function, &module->table.functions) {
            const SampleRecord *record = code_record_of(&module->table, function);
            if (!record)
                continue;
            idmap_insert(arena, entries, loaded_key(&audit->profile, record->name), NULL);
            idmap_insert(arena, functions, selected_key(audit, function), NULL);
        }
    }
    vec_each (record, &audit->profile.flat.records)
        vec_each (line, &(*record)->lines)
            vec_each (target, &line->targets)
                idmap_insert(arena, functions, loaded_key(&audit->profile, target->name), NULL);
}

static StrMap group_overloads(Arena *arena, const SampleAudit *audit, ShortName *shorten)
{
    IdMap taken = {0}, known = {0};
    StrMap groups = {0};
    note_settled(arena, audit, &taken, &known);
    vec_each (record, &audit->profile.flat.records) {
        uint64_t key = loaded_key(&audit->profile, (*record)->name);
        if (idmap_find(&audit->names, key) || idmap_find(&taken, key))
            continue;
        Str name = short_name_of(arena, shorten, (*record)->name.text);
        if (name.len == 0)
            continue;
        StrEntry *group = strmap_insert(arena, &groups, name, NULL);
        if (!group->value)
            group->value = NEW(arena, Overloads);
        vec_push(arena, &((Overloads *)group->value)->records, *record);
    }
    if (groups.len == 0)
        return groups;
    vec_each (module, &audit->modules) {
        vec_each (function, &module->table.functions) {
            uint64_t key = selected_key(audit, function);
            if (!function->ir->is_definition || idmap_find(&known, key) ||
                idmap_find(&audit->profile.mentioned, key))
                continue;
            Overloads *group =
                strmap_get(&groups, short_name_of(arena, shorten, function->ir->name));
            if (group)
                vec_push(arena, &group->functions, function);
        }
    }
    return groups;
}

static bool are_one_function(ModuleFunctions functions)
{
    vec_each (function, &functions)
        if (!str_eq((*function)->selected_name, functions.items[0]->selected_name))
            return false;
    return true;
}

static void pair_lone_overloads(const SampleAudit *audit, ShortName *shorten)
{
    Arena scratch = {0};
    StrMap groups = group_overloads(&scratch, audit, shorten);
    vec_each (entry, &groups) {
        const Overloads *group = entry->value;
        if (group->records.len == 1 && are_one_function(group->functions))
            vec_each (function, &group->functions)
                (*function)->rename = (Rename){RENAME_BY_BASE_NAME, group->records.items[0]->name};
    }
    arena_free(&scratch);
}

void sample_audit_join_renames(SampleAudit *audit)
{
    pair_lone_overloads(audit, name_qualified);
    pair_lone_overloads(audit, name_base);
    vec_each (module, &audit->modules) {
        vec_each (function, &module->table.functions) {
            if (!function_is_renamed(function))
                continue;
            IdMap *keys = function->ir->linkage == IR_LINKAGE_LOCAL ? &module->former_keys
                                                                    : &audit->former_keys;
            idmap_insert(audit->arena, keys, selected_key(audit, function), NULL)->number =
                loaded_key(&audit->profile, function->rename.from);
        }
    }
}
