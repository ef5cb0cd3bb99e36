/* Walks the profile's records, and charges each sample to a function or to an unmatched entry. */
#include "matcher/audit/sample_account.h"

typedef struct {
    Arena *arena;
    const SampleAudit *audit;
    IdMap namesakes; /* By the key of the profile's name. */
    IdMap entries;   /* The index of each unmatched one, by that key plus whether it is lost. */
    Findings findings;
} Attribution;

/* One record of a function: top-level, inlined or in a context. */
typedef struct {
    const SampleRecord *record;
    Namesakes candidates;
    SampleAccount *account;      /* The likeliest of them; NULL if there is no code to check. */
    const AuditedModule *module; /* Where the outermost function around it is. May be NULL. */
    CallPath path;
    bool is_reached;           /* The compiler's lookup gets to it. */
    const AuditedModule *host; /* The module that would inline it. NULL at the top. */
} Instance;

static uint64_t key_of(const Attribution *attribution, SampleName name)
{
    return loaded_key(&attribution->audit->profile, name);
}

/* The functions that the name may mean. For an inlinee, its host's module knows which. */
static Namesakes candidates_for(const Attribution *attribution, SampleName name,
                                const AuditedModule *module)
{
    const Namesakes *all = idmap_get(&attribution->namesakes, key_of(attribution, name));
    if (!all)
        return (Namesakes){0};
    const FunctionCode *local =
        module ? idmap_get(&module->codes, key_of(attribution, name)) : NULL;
    SampleAccount *meant = local ? accounts_find(*all, local) : NULL;
    return meant ? (Namesakes){meant, 1} : *all;
}

static size_t count_misfits(const FunctionFit *fit, const SampleRecord *record)
{
    size_t misfits = 0;
    vec_each (line, &record->lines)
        misfits += fit_line(fit, record, line).fate != FATE_FRESH;
    vec_each (inlinee, &record->inlinees)
        misfits += fit_inlinee(fit, record, inlinee).fate != FATE_FRESH;
    return misfits;
}

static SampleAccount *likeliest(Namesakes candidates, const SampleRecord *record)
{
    SampleAccount *best = candidates.items;
    size_t fewest = SIZE_MAX;
    for (size_t i = 0; candidates.len > 1 && i < candidates.len; i++) {
        size_t misfits = count_misfits(candidates.items[i].fit, record);
        if (misfits < fewest)
            best = &candidates.items[i];
        fewest = MIN_OF(fewest, misfits);
    }
    return best;
}

/* Of a function that no module has code for. */
static Fate fate_without_code(const Attribution *attribution, SampleName name)
{
    return idmap_find(&attribution->audit->names, key_of(attribution, name)) ? FATE_UNCHECKED
                                                                             : FATE_LOST;
}

static Str explain_entry(const Attribution *attribution, SampleName name, CallPath path)
{
    if (fate_without_code(attribution, name) == FATE_LOST)
        return REASON_NOT_DEFINED;
    if (path.fate != FATE_LOST)
        return REASON_ONLY_DECLARED;
    Buf reason = buf_new(attribution->arena);
    call_path_explain(path, &reason);
    return buf_str(&reason);
}

static void charge_entry(Attribution *attribution, SampleName name, CallPath path, Fate fate,
                         uint64_t samples)
{
    Findings *findings = &attribution->findings;
    bool is_lost = fate == FATE_LOST, is_new;
    IdEntry *index = idmap_insert(attribution->arena, &attribution->entries,
                                  key_of(attribution, name) + is_lost, &is_new);
    if (is_new) {
        Str reason = explain_entry(attribution, name, path);
        index->number = findings->entries.len;
        vec_push(
            attribution->arena, &findings->entries,
            (UnmatchedEntry){{0, is_lost, reason}, sample_name_spelling(attribution->arena, name)});
    }
    saturate_add(&findings->entries.items[index->number].miss.amount, samples);
}

/* What cannot be checked because a caller's code is missing is listed under that caller. */
static void charge(Attribution *attribution, const Instance *instance, SampleAccount *account,
                   SiteVerdict verdict, uint64_t samples)
{
    CallPath path = instance->path;
    Fate fate = MAX_OF(verdict.fate, path.fate);
    findings_count(&attribution->findings, fate, instance->is_reached && verdict.is_applied,
                   samples);
    if (!account) {
        charge_entry(attribution, instance->record->name, path, fate, samples);
        return;
    }
    if (fate == FATE_UNCHECKED && path.fate == FATE_UNCHECKED &&
        !idmap_find(&attribution->namesakes, key_of(attribution, path.caller))) {
        charge_entry(attribution, path.caller, path, fate, samples);
        return;
    }
    if (samples > 0 && path.fate != FATE_UNCHECKED &&
        path.fate > MAX_OF(verdict.fate, account->worst_path.fate))
        account->worst_path = path;
    counts_add(&account->samples, fate, samples);
    if (attribution->audit->settings.keeps_lines)
        counts_add_on_line(attribution->arena, &account->lines, verdict.line, fate, samples);
}

/* One site of a record: exactly one of the two is set. */
typedef struct {
    const SampleLine *line;
    const SampleInlinee *inlinee;
} Site;

static SiteVerdict verdict_of(const SampleAccount *account, const SampleRecord *record, Site site)
{
    SiteVerdict verdict = site.line ? fit_line(account->fit, record, site.line)
                                    : fit_inlinee(account->fit, record, site.inlinee);
    verdict.fate = MAX_OF(verdict.fate, account_name_fate(account));
    verdict.is_applied &= account_is_found(account);
    return verdict;
}

/* A site that the likeliest function lacks may be a namesake's. Says which in `account`. */
static SiteVerdict judge_site(const Attribution *attribution, const Instance *instance, Site site,
                              SampleAccount **account)
{
    *account = instance->account;
    if (!*account)
        return (SiteVerdict){fate_without_code(attribution, instance->record->name)};
    SiteVerdict best = verdict_of(*account, instance->record, site);
    vec_each (other, &instance->candidates) {
        if (best.fate == FATE_FRESH || other == instance->account)
            continue;
        SiteVerdict verdict = verdict_of(other, instance->record, site);
        if (verdict.fate < best.fate) {
            best = verdict;
            *account = other;
        }
    }
    (*account)->checksum_differs |= fit_checksum_differs((*account)->fit, instance->record);
    return best;
}

static CallPath extend_path(CallPath path, CallPath call)
{
    return call.fate > path.fate ? call : path;
}

/* Without LTO, the samples of an inlinee that the module only declares are dropped. */
static bool can_be_inlined(const Attribution *attribution, const AuditedModule *host,
                           SampleName name)
{
    return attribution->audit->settings.inlines_across_modules ||
           (host && idmap_find(&host->codes, key_of(attribution, name)));
}

static void charge_instance(Attribution *attribution, Instance instance)
{
    const SampleRecord *record = instance.record;
    instance.candidates = candidates_for(attribution, record->name, instance.module);
    SampleAccount *account = instance.account = likeliest(instance.candidates, record);
    vec_each (line, &record->lines) {
        SiteVerdict verdict = judge_site(attribution, &instance, (Site){line}, &account);
        charge(attribution, &instance, account, verdict, line->count);
    }
    vec_each (inlinee, &record->inlinees) {
        if (inlinee->record->attributes & SAMPLE_COPIED_INTO_BASE)
            continue;
        SiteVerdict call = judge_site(attribution, &instance, (Site){.inlinee = inlinee}, &account);
        bool is_defined = account && (account->fit->code.definition || !instance.module);
        const AuditedModule *host = instance.host || !account ? instance.host : account->module;
        bool is_reached = instance.is_reached && call.is_applied &&
                          can_be_inlined(attribution, host, inlinee->record->name);
        charge_instance(attribution,
                        (Instance){inlinee->record,
                                   .module = is_defined ? account->module : instance.module,
                                   extend_path(instance.path, (CallPath){call.fate, record->name}),
                                   is_reached, host});
    }
}

static Fate fate_of_frame(const Attribution *attribution, const SampleFrame *frame)
{
    Namesakes candidates = candidates_for(attribution, frame->name, NULL);
    Fate best = candidates.len > 0 ? FATE_LOST : fate_without_code(attribution, frame->name);
    vec_each (account, &candidates) {
        Fate fate = fit_context_call(account->fit, frame->site, frame[1].name);
        fate = MAX_OF(fate, account_name_fate(account));
        best = MIN_OF(best, fate);
    }
    return best;
}

static CallPath path_of_context(const Attribution *attribution, SampleContext context)
{
    CallPath path = {FATE_FRESH};
    for (size_t i = 0; i + 1 < context.len; i++) {
        const SampleFrame *frame = &context.items[i];
        path = extend_path(path, (CallPath){fate_of_frame(attribution, frame), frame->name, true});
    }
    return path;
}

Findings sample_audit_conclude(const SampleAudit *audit)
{
    Attribution attribution = {audit->arena, audit, accounts_open(audit)};
    /* The compiler adds a context that it cannot follow to the function's own samples. */
    vec_each (record, &audit->profile.selection.records)
        charge_instance(&attribution,
                        (Instance){*record,
                                   .path = path_of_context(&attribution, (*record)->context),
                                   .is_reached = true});
    vec_each (entry, &attribution.namesakes) {
        Namesakes *namesakes = entry->value;
        vec_each (account, namesakes) {
            account->shares_entry = namesakes->len > 1;
            vec_push(audit->arena, &attribution.findings.functions,
                     account_finding(audit->arena, account));
        }
    }
    return attribution.findings;
}
