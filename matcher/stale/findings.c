#include "matcher/stale/account.h"
#include "matcher/stale/audit_parts.h"

typedef struct {
    Arena *arena;
    const SampleAudit *audit;
    IdMap accounts;  /* By the key of the profile's name. */
    IdMap unmatched; /* By that key plus the kind of absence. */
} Ledger;

/* Where the samples of one instance go: to an account, or else to an unmatched entry. */
typedef struct {
    Account *account;
    SampleUnmatched *unmatched;
    const FunctionFit *fit; /* NULL if there is no definition to check the instance against. */
    Fate at_best;
    InlinePath path;
} Instance;

static uint64_t key_of(const Ledger *ledger, const SampleRecord *record)
{
    return loaded_key(&ledger->audit->profile, record->name);
}

static bool fits_better(const FunctionFit *a, const FunctionFit *b)
{
    if (a->samples[FATE_LOST] != b->samples[FATE_LOST])
        return a->samples[FATE_LOST] < b->samples[FATE_LOST];
    if (a->samples[FATE_RECOVERED] != b->samples[FATE_RECOVERED])
        return a->samples[FATE_RECOVERED] < b->samples[FATE_RECOVERED];
    return member_is_imported(b->member) && !member_is_imported(a->member);
}

static void offer_fit(Ledger *ledger, const FunctionFit *fit, size_t module)
{
    IdEntry *entry =
        idmap_insert(ledger->arena, &ledger->accounts, key_of(ledger, fit->record), NULL);
    if (!entry->value)
        entry->value = NEW(ledger->arena, Account);
    Account *account = entry->value;
    if (!account->fit || fits_better(fit, account->fit))
        *account = (Account){fit, module};
}

/* A function whose instances differ in their checksums can have two entries. */
static SampleUnmatched *find_unmatched(Ledger *ledger, const SampleRecord *record,
                                       SampleAbsence absence)
{
    uint64_t key = key_of(ledger, record) + absence;
    IdEntry *entry = idmap_insert(ledger->arena, &ledger->unmatched, key, NULL);
    if (!entry->value) {
        SampleUnmatched *unmatched = entry->value = NEW(ledger->arena, SampleUnmatched);
        unmatched->name = sample_name_spelling(ledger->arena, record->name);
        unmatched->absence = absence;
    }
    return entry->value;
}

static Instance defined_instance(Account *account, const SampleRecord *record, InlinePath path)
{
    account->checksum_differs |= fit_checksum_differs(account->fit, record);
    Fate at_best = member_is_renamed(account->fit->member) ? FATE_RECOVERED : FATE_FRESH;
    return (Instance){account, NULL, account->fit, at_best, path};
}

/* A descriptor outlives the definition of a function that was inlined everywhere. */
static SampleAbsence absence_of(const Ledger *ledger, const SampleRecord *record)
{
    const SampleAudit *audit = ledger->audit;
    if (!idmap_find(&audit->names, key_of(ledger, record)))
        return SAMPLE_ABSENT;
    const IrProbeDescriptor *descriptor =
        audit->profile.traits.probe_based
            ? idmap_get(&audit->descriptors, sample_name_guid(record->name))
            : NULL;
    return descriptor && descriptor->checksum != record->checksum ? SAMPLE_OUTDATED
                                                                  : SAMPLE_DECLARED;
}

/* An inlinee that still exists but has no definition left counts for the function it lies in. */
static Instance hosted_instance(Account *host, bool is_stale, InlinePath path)
{
    host->has_stale_inlinee |= is_stale;
    return (Instance){host, .at_best = is_stale ? FATE_LOST : path.fate, path};
}

static Instance instance_of(Ledger *ledger, const SampleRecord *record, Account *host,
                            InlinePath path)
{
    Account *account = idmap_get(&ledger->accounts, key_of(ledger, record));
    if (account)
        return defined_instance(account, record, path);
    SampleAbsence absence = absence_of(ledger, record);
    if (host && absence != SAMPLE_ABSENT)
        return hosted_instance(host, absence == SAMPLE_OUTDATED, path);
    return (Instance){.unmatched = find_unmatched(ledger, record, absence),
                      .at_best = absence == SAMPLE_DECLARED ? FATE_FRESH : FATE_LOST,
                      path};
}

static void charge(const Instance *instance, Fate fate, uint64_t samples)
{
    Account *account = instance->account;
    if (!account) {
        saturate_add(&instance->unmatched->samples, samples);
        return;
    }
    fate = MAX_OF(fate, instance->at_best);
    if (samples > 0 && instance->path.fate > MAX_OF(fate, account->worst_path.fate))
        account->worst_path = instance->path;
    saturate_add(&account->samples[MAX_OF(fate, instance->path.fate)], samples);
}

static void charge_record(Ledger *ledger, const SampleRecord *record, Account *host,
                          InlinePath path)
{
    Instance instance = instance_of(ledger, record, host, path);
    const FunctionFit *fit = instance.fit;
    vec_each (line, &record->lines)
        charge(&instance, fit ? fit_line(fit, record, line) : FATE_FRESH, line->count);
    vec_each (inlinee, &record->inlinees) {
        if (inlinee->record->attributes & SAMPLE_COPIED_INTO_BASE)
            continue;
        Fate fate = fit ? fit_inlinee(fit, record, inlinee) : instance.at_best;
        charge_record(ledger, inlinee->record, instance.account,
                      fate > path.fate ? (InlinePath){fate, record->name} : path);
    }
}

static void list_functions(Ledger *ledger, const SampleModuleFit *module, SampleFindings *findings)
{
    vec_each (fit, &module->functions) {
        const Account *account = idmap_get(&ledger->accounts, key_of(ledger, fit->record));
        if (account->fit != fit)
            continue;
        vec_push(ledger->arena, &findings->functions, account_finding(ledger->arena, account));
        for (Fate fate = 0; fate < FATE_COUNT; fate++)
            counts_add(&findings->samples, fate, account->samples[fate]);
    }
}

static int most_samples_first(const void *first, const void *second)
{
    const SampleUnmatched *a = first, *b = second;
    return a->samples != b->samples ? ORDER_OF(b->samples, a->samples)
                                    : str_compare(a->name, b->name);
}

static void list_unmatched(Ledger *ledger, SampleFindings *findings)
{
    vec_each (entry, &ledger->unmatched) {
        const SampleUnmatched *unmatched = entry->value;
        vec_push(ledger->arena, &findings->unmatched, *unmatched);
        if (unmatched->absence != SAMPLE_DECLARED)
            counts_add(&findings->samples, FATE_LOST, unmatched->samples);
    }
    vec_sort(&findings->unmatched, most_samples_first);
}

SampleFindings sample_audit_conclude(Arena *arena, const SampleAudit *audit,
                                     const SampleModuleFit *const *fits, size_t count)
{
    Ledger ledger = {arena, audit};
    for (size_t module = 0; module < count; module++)
        vec_each (fit, &fits[module]->functions)
            offer_fit(&ledger, fit, module);
    vec_each (record, &audit->profile.selection.records)
        charge_record(&ledger, *record, NULL, (InlinePath){FATE_FRESH});

    SampleFindings findings = {0};
    for (size_t module = 0; module < count; module++)
        list_functions(&ledger, fits[module], &findings);
    list_unmatched(&ledger, &findings);
    return findings;
}
