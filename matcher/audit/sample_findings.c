#include "matcher/audit/sample_audit_state.h"
#include "matcher/audit/sample_totals.h"

/* The functions of one name. The profile has a single entry for them all. */
typedef VEC(Account) Namesakes;

typedef struct {
    Arena *arena;
    const SampleAudit *audit;
    const SampleModuleFit *const *modules;
    IdMap namesakes; /* By the key of the profile's name. */
    IdMap unmatched; /* By that key plus the kind of absence. */
} Attribution;

/* Where the samples of one instance go: to an account, or else to an unmatched entry. */
typedef struct {
    Account *account;
    SampleUnmatched *unmatched;
    const FunctionFit *fit; /* NULL if there is no definition to check the instance against. */
    Fate at_best;
    InlinePath path;
} Instance;

static uint64_t key_of(const Attribution *attribution, const SampleRecord *record)
{
    return loaded_key(&attribution->audit->profile, record->name);
}

static bool fits_better(const FunctionFit *a, const FunctionFit *b)
{
    if (a->samples[FATE_LOST] != b->samples[FATE_LOST])
        return a->samples[FATE_LOST] < b->samples[FATE_LOST];
    if (a->samples[FATE_RECOVERED] != b->samples[FATE_RECOVERED])
        return a->samples[FATE_RECOVERED] < b->samples[FATE_RECOVERED];
    return function_is_imported(b->function) && !function_is_imported(a->function);
}

static Account *find_account(Namesakes namesakes, uint64_t origin)
{
    vec_each (account, &namesakes)
        if (account->origin == origin)
            return account;
    return NULL;
}

static void offer_fit(Attribution *attribution, const FunctionFit *fit, size_t module)
{
    IdEntry *entry = idmap_insert(attribution->arena, &attribution->namesakes,
                                  key_of(attribution, fit->record), NULL);
    if (!entry->value)
        entry->value = NEW(attribution->arena, Namesakes);
    Namesakes *namesakes = entry->value;
    Account offered = {fit, module, audit_origin(fit->function->ir->subprogram)};
    Account *account = find_account(*namesakes, offered.origin);
    if (!account)
        vec_push(attribution->arena, namesakes, offered);
    else if (fits_better(fit, account->fit))
        *account = offered;
}

/* The definitions that the record may be of. For an inlinee, its host's module knows which. */
static Namesakes candidates_for(Attribution *attribution, const SampleRecord *record,
                                const Account *host)
{
    const Namesakes *all = idmap_get(&attribution->namesakes, key_of(attribution, record));
    if (!all)
        return (Namesakes){0};
    const IdEntry *origin =
        host ? idmap_find(&attribution->modules[host->module]->origins, key_of(attribution, record))
             : NULL;
    Account *meant = origin ? find_account(*all, origin->number) : NULL;
    if (origin && !meant)
        vec_each (account, all)
            account->shares_entry = true;
    return origin ? (Namesakes){meant, meant != NULL} : *all;
}

static size_t count_misfits(const FunctionFit *fit, const SampleRecord *record)
{
    size_t misfits = 0;
    vec_each (line, &record->lines)
        misfits += fit_line(fit, record, line) != FATE_FRESH;
    vec_each (inlinee, &record->inlinees)
        misfits += fit_inlinee(fit, record, inlinee) != FATE_FRESH;
    return misfits;
}

static Account *likeliest(Namesakes candidates, const SampleRecord *record)
{
    Account *best = candidates.items;
    size_t fewest = SIZE_MAX;
    for (size_t i = 0; candidates.len > 1 && i < candidates.len; i++) {
        size_t misfits = count_misfits(candidates.items[i].fit, record);
        if (misfits < fewest)
            best = &candidates.items[i];
        fewest = MIN_OF(fewest, misfits);
    }
    return best;
}

/* A function whose instances differ in their checksums can have two entries. */
static SampleUnmatched *find_unmatched(Attribution *attribution, const SampleRecord *record,
                                       SampleAbsence absence)
{
    uint64_t key = key_of(attribution, record) + absence;
    IdEntry *entry = idmap_insert(attribution->arena, &attribution->unmatched, key, NULL);
    if (!entry->value) {
        SampleUnmatched *unmatched = entry->value = NEW(attribution->arena, SampleUnmatched);
        unmatched->name = sample_name_spelling(attribution->arena, record->name);
        unmatched->absence = absence;
    }
    return entry->value;
}

static Instance defined_instance(Account *account, const SampleRecord *record, InlinePath path)
{
    account->checksum_differs |= fit_checksum_differs(account->fit, record);
    Fate at_best = function_is_renamed(account->fit->function) ? FATE_RECOVERED : FATE_FRESH;
    return (Instance){account, NULL, account->fit, at_best, path};
}

/* A descriptor outlives the definition of a function that was inlined everywhere. */
static SampleAbsence absence_of(const Attribution *attribution, const SampleRecord *record)
{
    const SampleAudit *audit = attribution->audit;
    if (!idmap_find(&audit->names, key_of(attribution, record)))
        return SAMPLE_ABSENT;
    if (!audit->profile.traits.probe_based)
        return SAMPLE_DECLARED;
    uint64_t guid = sample_name_guid(record->name);
    if (idmap_find(&audit->checksums, audit_checksum_key(guid, record->checksum)))
        return SAMPLE_CONFIRMED;
    return idmap_find(&audit->descriptors, guid) ? SAMPLE_OUTDATED : SAMPLE_DECLARED;
}

/* An inlinee that still exists but has no definition left counts for the function it lies in. */
static Instance hosted_instance(Account *host, bool is_stale, InlinePath path)
{
    host->has_stale_inlinee |= is_stale;
    return (Instance){host, .at_best = is_stale ? FATE_LOST : path.fate, path};
}

static Instance instance_of(Attribution *attribution, Account *account, const SampleRecord *record,
                            Instance outer, InlinePath path)
{
    if (account)
        return defined_instance(account, record, path);
    SampleAbsence absence = absence_of(attribution, record);
    if (outer.account && absence != SAMPLE_ABSENT)
        return hosted_instance(outer.account, absence == SAMPLE_OUTDATED, path);
    if (outer.at_best == FATE_LOST && absence != SAMPLE_ABSENT)
        return outer;
    bool is_lost = absence == SAMPLE_ABSENT || absence == SAMPLE_OUTDATED;
    return (Instance){.unmatched = find_unmatched(attribution, record, absence),
                      .at_best = is_lost ? FATE_LOST : FATE_FRESH,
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

/* One site of a record: exactly one of the two is set. */
typedef struct {
    const SampleLine *line;
    const SampleInlinee *inlinee;
} Site;

static Fate fate_in(const FunctionFit *fit, const SampleRecord *record, Site site)
{
    return site.line ? fit_line(fit, record, site.line) : fit_inlinee(fit, record, site.inlinee);
}

/* A call that the instance's definition lacks may be a namesake's, and `instance` then becomes that
 * one's. */
static Fate place_site(Instance *instance, Namesakes candidates, const SampleRecord *record,
                       Site site)
{
    if (!instance->fit)
        return instance->at_best;
    Fate best = fate_in(instance->fit, record, site);
    bool is_call = site.inlinee || site.line->targets.len > 0;
    for (size_t i = 0; is_call && best != FATE_FRESH && i < candidates.len; i++) {
        Account *other = &candidates.items[i];
        Fate fate = other == instance->account ? best : fate_in(other->fit, record, site);
        if (fate < best) {
            *instance = defined_instance(other, record, instance->path);
            best = fate;
        }
    }
    return best;
}

static void charge_record(Attribution *attribution, const SampleRecord *record, Instance outer,
                          InlinePath path)
{
    Namesakes candidates = candidates_for(attribution, record, outer.account);
    Instance whole = instance_of(attribution, likeliest(candidates, record), record, outer, path);
    vec_each (line, &record->lines) {
        Instance instance = whole;
        Fate fate = place_site(&instance, candidates, record, (Site){line});
        charge(&instance, fate, line->count);
    }
    vec_each (inlinee, &record->inlinees) {
        if (inlinee->record->attributes & SAMPLE_COPIED_INTO_BASE)
            continue;
        Instance instance = whole;
        Fate fate = place_site(&instance, candidates, record, (Site){.inlinee = inlinee});
        charge_record(attribution, inlinee->record, instance,
                      fate > path.fate ? (InlinePath){fate, record->name} : path);
    }
}

static void list_functions(Attribution *attribution, const SampleModuleFit *module,
                           SampleFindings *findings)
{
    vec_each (fit, &module->functions) {
        const Namesakes *namesakes =
            idmap_get(&attribution->namesakes, key_of(attribution, fit->record));
        Account *account = find_account(*namesakes, audit_origin(fit->function->ir->subprogram));
        if (account->fit != fit)
            continue;
        account->shares_entry |= namesakes->len > 1;
        vec_push(attribution->arena, &findings->functions,
                 account_finding(attribution->arena, account));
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

static void list_unmatched(Attribution *attribution, SampleFindings *findings)
{
    vec_each (entry, &attribution->unmatched) {
        const SampleUnmatched *unmatched = entry->value;
        bool is_confirmed = unmatched->absence == SAMPLE_CONFIRMED;
        if (!is_confirmed)
            vec_push(attribution->arena, &findings->unmatched, *unmatched);
        if (unmatched->absence != SAMPLE_DECLARED)
            counts_add(&findings->samples, is_confirmed ? FATE_FRESH : FATE_LOST,
                       unmatched->samples);
    }
    vec_sort(&findings->unmatched, most_samples_first);
}

SampleFindings sample_audit_conclude(Arena *arena, const SampleAudit *audit,
                                     const SampleModuleFit *const *fits, size_t count)
{
    Attribution attribution = {arena, audit, fits};
    for (size_t module = 0; module < count; module++)
        vec_each (fit, &fits[module]->functions)
            offer_fit(&attribution, fit, module);
    vec_each (record, &audit->profile.selection.records)
        charge_record(&attribution, *record, (Instance){0}, (InlinePath){FATE_FRESH});

    SampleFindings findings = {0};
    for (size_t module = 0; module < count; module++)
        list_functions(&attribution, fits[module], &findings);
    list_unmatched(&attribution, &findings);
    return findings;
}
