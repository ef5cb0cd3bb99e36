/* Chooses the code that stands for each function of the program. */
#include "matcher/audit/sample_account.h"

/* A function that no module defines, with the code of all its copies so far. */
typedef struct {
    FunctionCode code;
    const AuditedModule *module; /* The first that has it. */
} Inlinee;
typedef VEC(Inlinee) Inlinees;

SampleAccount *accounts_find(Namesakes namesakes, const FunctionCode *code)
{
    vec_each (account, &namesakes)
        if (code_has_same_origin(&account->fit->code, code))
            return account;
    return NULL;
}

static Namesakes *namesakes_of(const SampleAudit *audit, IdMap *accounts, const FunctionCode *code)
{
    IdEntry *entry =
        idmap_insert(audit->arena, accounts, loaded_key(&audit->profile, code->record->name), NULL);
    if (!entry->value)
        entry->value = NEW(audit->arena, Namesakes);
    return entry->value;
}

static bool fits_better(const FunctionFit *a, const FunctionFit *b)
{
    if (a->samples.lost != b->samples.lost)
        return a->samples.lost < b->samples.lost;
    if (a->samples.recovered != b->samples.recovered)
        return a->samples.recovered < b->samples.recovered;
    return function_is_imported(b->code.definition) && !function_is_imported(a->code.definition);
}

static void offer_definition(const SampleAudit *audit, IdMap *accounts, SampleAccount offered)
{
    Namesakes *namesakes = namesakes_of(audit, accounts, &offered.fit->code);
    SampleAccount *account = accounts_find(*namesakes, &offered.fit->code);
    if (!account)
        vec_push(audit->arena, namesakes, offered);
    else if (fits_better(offered.fit, account->fit))
        *account = offered;
}

/* Each inlined copy keeps other parts of a function. */
static void gather_inlinee(Arena *arena, IdMap *by_record, Inlinee copy)
{
    IdEntry *entry = idmap_insert(arena, by_record, (uintptr_t)copy.code.record, NULL);
    if (!entry->value)
        entry->value = NEW(arena, Inlinees);
    Inlinees *known = entry->value;
    vec_each (inlinee, known) {
        if (code_has_same_origin(&inlinee->code, &copy.code)) {
            code_add(arena, &inlinee->code, &copy.code);
            return;
        }
    }
    vec_push(arena, known, (Inlinee){code_copy(arena, &copy.code), copy.module});
}

/* A bare descriptor stands for a function only if no module has any of its code. */
static void offer_inlinees(const SampleAudit *audit, IdMap *accounts, Inlinees inlinees,
                           Arena *scratch)
{
    vec_each (inlinee, &inlinees) {
        Namesakes *namesakes = namesakes_of(audit, accounts, &inlinee->code);
        if (inlinee->code.subprogram ? accounts_find(*namesakes, &inlinee->code) != NULL
                                     : namesakes->len > 0 || inlinees.len > 1)
            continue;
        FunctionFit *fit = NEW(audit->arena, FunctionFit);
        *fit = sample_fit_function(audit->arena, scratch, &inlinee->module->rules, &inlinee->code);
        vec_push(audit->arena, namesakes, (SampleAccount){fit, inlinee->module});
    }
}

IdMap accounts_open(const SampleAudit *audit)
{
    Arena scratch = {0};
    IdMap accounts = {0}, inlinees = {0};
    vec_each (module, &audit->modules) {
        vec_each (fit, &module->definitions)
            offer_definition(audit, &accounts, (SampleAccount){fit, module});
        vec_each (code, &module->inlinees)
            gather_inlinee(&scratch, &inlinees, (Inlinee){*code, module});
    }
    vec_each (entry, &inlinees)
        offer_inlinees(audit, &accounts, *(const Inlinees *)entry->value, &scratch);
    arena_free(&scratch);
    return accounts;
}
