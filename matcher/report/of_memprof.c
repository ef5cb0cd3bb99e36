#include "matcher/audit/memprof_module.h"
#include "matcher/memprof/match.h"
#include "matcher/report/build.h"

#include <inttypes.h>

/* What is charged to one record of the profile. */
typedef struct {
    const MemprofRecord *record;
    const IrFunction *definition; /* NULL if there is none. */
    const IrModule *module;
    size_t contexts[MEMPROF_LOST + 1], call_sites[MEMPROF_LOST + 1]; /* By fate. */
    ReportCounts bytes;
    uint64_t unchecked_bytes;
} Account;

/* A context is in the record of each function that its allocation was inlined into. This is the
 * best that any of them made of it. */
typedef struct {
    const MemprofContext *context;
    MemprofContextFit fit;
    Account *account;
} Outcome;

typedef struct {
    Arena *arena;
    const MemprofProfile *profile;
    MemprofSettings settings;
    const Program *program;
    MemprofAnchors anchors;
    MemprofModuleFit *fits;
    IdMap frames, names, declared; /* As in a MemprofModuleFit, for all modules. */
    IdMap accounts;                /* By GUID. */
    IdMap outcomes;                /* By full context id. */
    Report report;
} Audit;

static void fit_module(Arena *arena, size_t module, void *context)
{
    const Audit *audit = context;
    audit->fits[module] = memprof_fit_module(arena, audit->profile, &audit->anchors,
                                             &audit->settings, &audit->program->modules[module]);
}

static Str symbol_of(const Audit *audit, uint64_t guid)
{
    const Str *name = idmap_get(&audit->names, guid);
    if (!name)
        name = idmap_get(&audit->profile->names, guid);
    return name ? *name : str_format(audit->arena, "0x%" PRIx64, guid);
}

static bool is_declared(const Audit *audit, const Account *account)
{
    return idmap_find(&audit->declared, account->record->guid) != NULL;
}

/* Of equal fates, the blame goes to a definition, and then to the function that allocates. */
static bool is_better(const Outcome *a, const Outcome *b)
{
    if (a->fit.fate != b->fit.fate)
        return a->fit.fate < b->fit.fate;
    if (!a->account->definition != !b->account->definition)
        return a->account->definition != NULL;
    uint64_t allocator = a->context->stack.items[0].function;
    if ((a->account->record->guid == allocator) != (b->account->record->guid == allocator))
        return a->account->record->guid == allocator;
    return a->account->record->guid < b->account->record->guid;
}

static void offer(Audit *audit, Outcome offered)
{
    IdEntry *entry = idmap_insert(audit->arena, &audit->outcomes,
                                  memprof_stack_id(offered.context->stack), NULL);
    Outcome *best = entry->value;
    if (!best) {
        best = entry->value = NEW(audit->arena, Outcome);
        *best = offered;
        return;
    }
    bool replaces = memprof_replaces(offered.context, best->context, &audit->settings.thresholds);
    offered.context = replaces ? offered.context : best->context;
    best->context = offered.context;
    if (is_better(&offered, best))
        *best = offered;
}

static void take_module(Audit *audit, const MemprofModuleFit *fit, const IrModule *module)
{
    vec_each (frame, &fit->frames)
        memprof_improve_fate(audit->arena, &audit->frames, frame->key, (MemprofFate)frame->number);
    vec_each (name, &fit->names)
        idmap_insert(audit->arena, &audit->names, name->key, NULL)->value = name->value;
    vec_each (declared, &fit->declared)
        idmap_insert(audit->arena, &audit->declared, declared->key, NULL);
    vec_each (each, &fit->records) {
        Account *account = idmap_get(&audit->accounts, each->record->guid);
        if (!account->definition)
            *account = (Account){each->record, each->function, module};
        for (size_t i = 0; i < each->record->contexts.len; i++)
            offer(audit, (Outcome){&each->record->contexts.items[i], each->contexts[i], account});
    }
}

static void take_undefined(Audit *audit, Account *account)
{
    MemprofContextFit fit = {is_declared(audit, account) ? MEMPROF_UNCHECKED : MEMPROF_LOST};
    vec_each (context, &account->record->contexts)
        offer(audit, (Outcome){context, fit, account});
}

/* Only a function that is defined here, or is gone altogether, can be blamed for its calls. */
static bool answers_for_calls(const Audit *audit, const Account *account)
{
    return account->definition || !idmap_find(&audit->names, account->record->guid);
}

/* Marks the function's frame of each call site as lost unless a call accounts for it. */
static void check_call_sites(Audit *audit, Account *account)
{
    IdMap seen = {0};
    vec_each (site, &account->record->call_sites) {
        MemprofStack own = site->stack;
        while (own.len > 0 && own.items[0].function != account->record->guid)
            own = memprof_stack_skip(own, 1);
        if (own.len == 0)
            continue;
        uint64_t key = memprof_frame_key(own.items);
        memprof_improve_fate(audit->arena, &audit->frames, key, MEMPROF_LOST);
        if (idmap_insert(audit->arena, &seen, key, NULL)->number++ == 0)
            account->call_sites[idmap_find(&audit->frames, key)->number]++;
    }
}

typedef struct {
    MemprofFate fate;
    Account *account;
    const MemprofFrame *caller; /* Set if it is a caller's frame that decides. */
} Verdict;

/* A context is as good as the worst of its allocation and the calls that its hint depends on. */
static Verdict judge(const Audit *audit, const Outcome *outcome)
{
    Verdict verdict = {outcome->fit.fate, outcome->account};
    if (verdict.fate == MEMPROF_UNCHECKED)
        return verdict;
    for (size_t i = outcome->fit.first_caller; i < outcome->fit.callers_end; i++) {
        const MemprofFrame *frame = &outcome->context->stack.items[i];
        const IdEntry *known = idmap_find(&audit->frames, memprof_frame_key(frame));
        if (!known || known->number <= verdict.fate)
            continue;
        Account *caller = idmap_get(&audit->accounts, frame->function);
        verdict = (Verdict){(MemprofFate)known->number, caller ? caller : outcome->account, frame};
    }
    return verdict;
}

static Str explain_miss(const Audit *audit, const Outcome *outcome, Verdict verdict)
{
    const IrCall *call = outcome->fit.call;
    if (verdict.caller)
        return str_format(audit->arena, "the call in frame %td was not found",
                          verdict.caller - outcome->context->stack.items + 1);
    if (!verdict.account->definition)
        return verdict.fate == MEMPROF_LOST ? STR("no module defines its function")
                                            : STR("its function is only declared");
    if (!call)
        return verdict.account->definition->subprogram ? STR("no allocation at that place")
                                                       : STR("no debug information");
    return call->callee ? str_format(audit->arena, "allocated in %.*s, which takes no hint",
                                     STR_ARG(call->callee->name))
                        : STR("allocated in an indirect call, which takes no hint");
}

static void list_context(Audit *audit, uint64_t id, const Outcome *outcome, Verdict verdict)
{
    const MemprofContext *context = outcome->context;
    ReportContext listed = {{memprof_bytes(context), verdict.fate == MEMPROF_LOST,
                             explain_miss(audit, outcome, verdict)},
                            id,
                            memprof_hint_name(memprof_hint(context, &audit->settings.thresholds))};
    vec_each (frame, &context->stack)
        vec_push(
            audit->arena, &listed.frames,
            (ReportFrame){symbol_of(audit, frame->function), frame->line_offset, frame->column});
    vec_push(audit->arena, &audit->report.contexts, listed);
}

static void count_bytes(ReportCounts *counts, uint64_t *unchecked, MemprofFate fate, uint64_t bytes)
{
    saturate_add(fate == MEMPROF_UNCHECKED ? unchecked : &counts->total, bytes);
    saturate_add(&counts->recovered, fate == MEMPROF_RECOVERED ? bytes : 0);
    saturate_add(&counts->lost, fate == MEMPROF_LOST ? bytes : 0);
}

static void charge(Audit *audit, uint64_t id, const Outcome *outcome)
{
    Verdict verdict = judge(audit, outcome);
    uint64_t bytes = memprof_bytes(outcome->context);
    outcome->account->contexts[outcome->fit.fate]++;
    count_bytes(&verdict.account->bytes, &verdict.account->unchecked_bytes, verdict.fate, bytes);
    count_bytes(&audit->report.counts, &audit->report.unchecked, verdict.fate, bytes);
    if (verdict.fate >= MEMPROF_UNCHECKED)
        list_context(audit, id, outcome, verdict);
}

static void add_clauses(Buf *reason, const size_t by_fate[], const char *things)
{
    size_t all = by_fate[MEMPROF_FRESH] + by_fate[MEMPROF_RECOVERED] + by_fate[MEMPROF_LOST];
    if (by_fate[MEMPROF_RECOVERED] > 0)
        buf_printf(reason, "; %zu of %zu %s found again", by_fate[MEMPROF_RECOVERED], all, things);
    if (by_fate[MEMPROF_LOST] > 0)
        buf_printf(reason, "; %zu of %zu %s not found", by_fate[MEMPROF_LOST], all, things);
}

static bool has_any(const Account *account, MemprofFate fate)
{
    return account->contexts[fate] + account->call_sites[fate] > 0;
}

static ReportFunction function_of(Arena *arena, const Account *account)
{
    ReportState state = has_any(account, MEMPROF_RECOVERED) ? REPORT_RECOVERED
                        : has_any(account, MEMPROF_LOST)    ? REPORT_LOST
                                                            : REPORT_FRESH;
    Buf reason = buf_new(arena);
    if (state == REPORT_LOST && !account->definition->subprogram)
        buf_add_c(&reason, "; no debug information");
    add_clauses(&reason, account->contexts, "contexts");
    add_clauses(&reason, account->call_sites, "calls");
    if (state != REPORT_FRESH && report_at_risk(account->bytes) == 0)
        buf_add_c(&reason, "; no further bytes are at risk");
    return (ReportFunction){account->definition, account->module, state,
                            .reason = str_skip(buf_str(&reason), 2), account->bytes};
}

/* A function that is only inlined is no miss while its hosts take all that it has. */
static void list_account(Audit *audit, const Account *account)
{
    if (account->definition) {
        vec_push(audit->arena, &audit->report.functions, function_of(audit->arena, account));
        return;
    }
    ReportMiss miss = {account->bytes.total, true, REASON_NOT_DEFINED};
    if (is_declared(audit, account))
        miss = (ReportMiss){account->unchecked_bytes, false, REASON_ONLY_DECLARED};
    else if (!answers_for_calls(audit, account) && !has_any(account, MEMPROF_LOST))
        return;
    vec_push(audit->arena, &audit->report.entries,
             (ReportEntry){miss, symbol_of(audit, account->record->guid)});
}

Report report_of_memprof(Arena *arena, const MemprofProfile *profile, MemprofSettings settings,
                         const Program *program)
{
    Audit audit = {arena,
                   profile,
                   settings,
                   program,
                   memprof_profile_anchors(arena, profile),
                   NEW_ARRAY(arena, MemprofModuleFit, program->count),
                   .report = {REPORT_MEMPROF}};
    program_for_each(program, fit_module, &audit);
    vec_each (entry, &profile->records) {
        Account *account = NEW(arena, Account);
        account->record = entry->value;
        idmap_insert(arena, &audit.accounts, entry->key, NULL)->value = account;
    }
    for (size_t i = 0; i < program->count; i++)
        take_module(&audit, &audit.fits[i], &program->modules[i]);
    vec_each (entry, &audit.accounts) {
        Account *account = entry->value;
        if (!account->definition)
            take_undefined(&audit, account);
        if (answers_for_calls(&audit, account))
            check_call_sites(&audit, account);
    }
    vec_each (entry, &audit.outcomes)
        charge(&audit, entry->key, entry->value);
    vec_each (entry, &audit.accounts)
        list_account(&audit, entry->value);
    return audit.report;
}
