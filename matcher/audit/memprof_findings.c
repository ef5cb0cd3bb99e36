#include "matcher/audit/memprof_findings.h"

#include "matcher/memprof/match.h"

#include <inttypes.h>

/* What is charged to one record of the profile. */
typedef struct {
    const MemprofRecord *record;
    /* Its module is NULL if none has the function's code, defined or inlined. */
    FunctionFinding finding;
    size_t contexts[FATE_COUNT], call_sites[FATE_COUNT];
} Account;

/* A context is in the record of each function that its allocation was inlined into. This is the
 * best that any of them made of it. */
typedef struct {
    const MemprofContext *context;
    MemprofContextFit fit;
    Account *account;
    bool is_applied;
} Outcome;

typedef struct {
    Arena *arena;
    const MemprofAudit *audit;
    MemprofModuleFit all; /* The maps of all modules, united. */
    IdMap accounts;       /* By GUID. */
    IdMap outcomes;       /* By full context id. */
    Findings findings;
} Attribution;

static Str symbol_of(const Attribution *attribution, uint64_t guid)
{
    const IrFunction *function = idmap_get(&attribution->all.functions, guid);
    const IrSubprogram *inlinee = idmap_get(&attribution->all.inlinees, guid);
    const Str *name = function  ? &function->name
                      : inlinee ? &inlinee->name
                                : idmap_get(&attribution->audit->profile->names, guid);
    return name ? *name : str_format(attribution->arena, "0x%" PRIx64, guid);
}

static bool is_only_declared(const Attribution *attribution, uint64_t guid)
{
    const IrFunction *function = idmap_get(&attribution->all.functions, guid);
    return function && !function->is_definition && !idmap_find(&attribution->all.inlinees, guid);
}

static bool is_defined(const Account *account)
{
    return account->finding.module && !account->finding.is_only_inlined;
}

/* Of equal fates, the blame goes to a definition, and then to the function that allocates. */
static bool is_better(const Outcome *a, const Outcome *b)
{
    if (a->fit.fate != b->fit.fate)
        return a->fit.fate < b->fit.fate;
    if (is_defined(a->account) != is_defined(b->account))
        return is_defined(a->account);
    uint64_t allocator = a->context->stack.items[0].function;
    if ((a->account->record->guid == allocator) != (b->account->record->guid == allocator))
        return a->account->record->guid == allocator;
    return a->account->record->guid < b->account->record->guid;
}

static void offer(Attribution *attribution, Outcome offered)
{
    IdEntry *entry = idmap_insert(attribution->arena, &attribution->outcomes,
                                  memprof_stack_id(offered.context->stack), NULL);
    Outcome *best = entry->value;
    if (!best) {
        best = entry->value = NEW(attribution->arena, Outcome);
        *best = offered;
        return;
    }
    if (memprof_replaces(offered.context, best->context, &attribution->audit->matching.thresholds))
        best->context = offered.context;
    best->is_applied |= offered.is_applied;
    if (is_better(&offered, best))
        *best = (Outcome){best->context, offered.fit, offered.account, best->is_applied};
}

static void unite_maps(Arena *arena, MemprofModuleFit *all, const MemprofModuleFit *fit)
{
    vec_each (frame, &fit->matched_frames)
        fates_keep_best(arena, &all->matched_frames, frame->key, (Fate)frame->number);
    vec_each (frame, &fit->single_frames)
        fates_keep_best(arena, &all->single_frames, frame->key, (Fate)frame->number);
    vec_each (function, &fit->functions) {
        IdEntry *entry = idmap_insert(arena, &all->functions, function->key, NULL);
        if (!entry->value || ((const IrFunction *)function->value)->is_definition)
            entry->value = function->value;
    }
    vec_each (inlinee, &fit->inlinees)
        idmap_insert(arena, &all->inlinees, inlinee->key, NULL)->value = inlinee->value;
    vec_each (inlining, &fit->inlinings)
        idmap_insert(arena, &all->inlinings, inlining->key, NULL);
}

static void take_module(Attribution *attribution, const MemprofModuleFit *fit)
{
    unite_maps(attribution->arena, &attribution->all, fit);
    vec_each (inlinee, &fit->inlinees) {
        const IrSubprogram *subprogram = inlinee->value;
        Account *account = idmap_get(&attribution->accounts, inlinee->key);
        if (account && !account->finding.module)
            account->finding = (FunctionFinding){subprogram->name, subprogram, fit->module, true};
    }
    vec_each (each, &fit->records) {
        Account *account = idmap_get(&attribution->accounts, each->record->guid);
        if (!is_defined(account))
            account->finding =
                (FunctionFinding){each->function->name, each->function->subprogram, fit->module};
        for (size_t i = 0; i < each->record->contexts.len; i++)
            offer(attribution, (Outcome){&each->record->contexts.items[i], each->contexts[i],
                                         account, each->is_applied[i]});
    }
}

/* A function with a definition elsewhere could still match its contexts there. */
static void take_undefined(Attribution *attribution, Account *account)
{
    bool is_declared = idmap_find(&attribution->all.functions, account->record->guid) != NULL;
    vec_each (context, &account->record->contexts)
        offer(attribution, (Outcome){context, {is_declared ? FATE_UNCHECKED : FATE_LOST}, account});
}

static Fate fate_of_single_frame(const Attribution *attribution, const MemprofFrame *frame)
{
    const IdEntry *known = idmap_find(&attribution->all.single_frames, memprof_frame_key(frame));
    if (known)
        return (Fate)known->number;
    return is_only_declared(attribution, frame->function) ? FATE_UNCHECKED : FATE_LOST;
}

static Fate fate_of_frame(const Attribution *attribution, const MemprofFrame *frame)
{
    const IdEntry *known = idmap_find(&attribution->all.matched_frames, memprof_frame_key(frame));
    return known ? (Fate)known->number : fate_of_single_frame(attribution, frame);
}

/* A definition's own frame of each call site is lost unless a match accounts for it. */
static void check_call_sites(Attribution *attribution, Account *account)
{
    IdMap seen = {0};
    vec_each (site, &account->record->call_sites) {
        MemprofStack own = site->stack;
        while (own.len > 0 && own.items[0].function != account->record->guid)
            own = memprof_stack_skip(own, 1);
        if (own.len == 0)
            continue;
        uint64_t key = memprof_frame_key(own.items);
        if (is_defined(account))
            fates_keep_best(attribution->arena, &attribution->all.matched_frames, key, FATE_LOST);
        if (idmap_insert(attribution->arena, &seen, key, NULL)->number++ == 0)
            account->call_sites[fate_of_frame(attribution, own.items)]++;
    }
}

/* The compiler inlines small functions before it matches, and their allocations then match only
 * with the frames of those calls. Only modules from that point show which they are. */
static size_t count_inlined_frames(const Attribution *attribution, MemprofStack stack)
{
    size_t count = 1;
    for (; count < stack.len; count++) {
        const MemprofFrame *frame = &stack.items[count - 1];
        bool may_be_inlined = frame->is_inline && !attribution->audit->settings.at_matching_point;
        if (!may_be_inlined &&
            !idmap_find(&attribution->all.inlinings, memprof_inlining_key(frame)))
            break;
    }
    return count;
}

typedef struct {
    Fate fate;
    Account *account;
    const MemprofFrame *caller; /* Set if it is a caller's frame that decides. */
} Verdict;

/* Of the functions whose code the allocation is part of, the innermost one that has changed. */
static Account *account_to_blame(const Attribution *attribution, const Outcome *outcome)
{
    MemprofStack stack = outcome->context->stack;
    MemprofStack inlined = memprof_stack_head(stack, count_inlined_frames(attribution, stack));
    if (outcome->fit.fate == FATE_FRESH || outcome->fit.fate == FATE_UNCHECKED)
        return outcome->account;
    vec_each (frame, &inlined) {
        Account *account = idmap_get(&attribution->accounts, frame->function);
        if (account && account->finding.module &&
            fate_of_single_frame(attribution, frame) != FATE_FRESH)
            return account;
    }
    return outcome->account;
}

static bool is_undrifted_away(const Attribution *attribution, const Outcome *outcome)
{
    AuditSettings settings = attribution->audit->settings;
    return settings.at_matching_point && settings.salvages_sites && !outcome->is_applied &&
           outcome->fit.fate == FATE_FRESH;
}

/* A context is as good as the worst of its allocation and the calls that its hint depends on. */
static Verdict judge(const Attribution *attribution, const Outcome *outcome)
{
    Verdict verdict = {is_undrifted_away(attribution, outcome) ? FATE_LOST : outcome->fit.fate,
                       account_to_blame(attribution, outcome)};
    verdict.account->contexts[verdict.fate]++;
    if (verdict.fate >= FATE_UNCHECKED)
        return verdict;
    MemprofStack stack = outcome->context->stack;
    size_t inlined = count_inlined_frames(attribution, stack);
    for (size_t i = outcome->fit.first_caller; i < MAX_OF(outcome->fit.callers_end, inlined); i++) {
        Fate fate = fate_of_frame(attribution, &stack.items[i]);
        Account *caller = idmap_get(&attribution->accounts, stack.items[i].function);
        if (fate > verdict.fate)
            verdict = (Verdict){fate, caller ? caller : outcome->account, &stack.items[i]};
    }
    return verdict;
}

static Str explain_miss(const Attribution *attribution, const Outcome *outcome, Verdict verdict)
{
    const IrCall *call = outcome->fit.call;
    bool is_lost = verdict.fate == FATE_LOST;
    if (verdict.caller)
        return str_format(attribution->arena,
                          is_lost ? "the call in frame %td was not found"
                                  : "the function of frame %td is only declared",
                          verdict.caller - outcome->context->stack.items + 1);
    if (is_undrifted_away(attribution, outcome))
        return STR("undrifting moves it away from its allocation");
    if (!call && !is_lost)
        return STR("its function is only declared");
    if (!verdict.account->finding.module)
        return STR("no module defines its function");
    if (!call)
        return verdict.account->finding.subprogram ? STR("no allocation at that place")
                                                   : STR("no debug information");
    return call->callee ? str_format(attribution->arena, "allocated in %.*s, which takes no hint",
                                     STR_ARG(call->callee->name))
                        : STR("allocated in an indirect call, which takes no hint");
}

static void list_context(Attribution *attribution, uint64_t id, const Outcome *outcome,
                         Verdict verdict)
{
    const MemprofContext *context = outcome->context;
    UnmatchedContext listed = {
        {memprof_bytes(context), verdict.fate == FATE_LOST,
         explain_miss(attribution, outcome, verdict)},
        id,
        memprof_hint_name(memprof_hint(context, &attribution->audit->matching.thresholds))};
    vec_each (frame, &context->stack)
        vec_push(attribution->arena, &listed.frames,
                 (ContextFrame){symbol_of(attribution, frame->function), frame->line_offset,
                                frame->column});
    vec_push(attribution->arena, &attribution->findings.contexts, listed);
}

/* In the function that is charged: where the allocation is now, or else where the profile has it.
 */
static uint32_t source_line_of(const Outcome *outcome, Verdict verdict)
{
    const IrSubprogram *subprogram = verdict.account->finding.subprogram;
    if (!subprogram)
        return 0;
    if (verdict.caller)
        return subprogram->line + verdict.caller->line_offset;
    const IrLocation *at = outcome->fit.call ? outcome->fit.call->location : NULL;
    for (; at; at = at->inlined_at)
        if (str_eq(at->scope->subprogram->name, subprogram->name))
            return at->line;
    vec_each (frame, &outcome->context->stack)
        if (frame->function == verdict.account->record->guid)
            return subprogram->line + frame->line_offset;
    return 0;
}

static void charge(Attribution *attribution, uint64_t id, const Outcome *outcome)
{
    Verdict verdict = judge(attribution, outcome);
    uint64_t bytes = memprof_bytes(outcome->context);
    FunctionFinding *function = &verdict.account->finding;
    findings_count(&attribution->findings, verdict.fate, outcome->is_applied, bytes);
    counts_add(&function->counts, verdict.fate, bytes);
    if (attribution->audit->settings.keeps_lines)
        counts_add_on_line(attribution->arena, &function->lines, source_line_of(outcome, verdict),
                           verdict.fate, bytes);
    if (verdict.fate >= FATE_UNCHECKED)
        list_context(attribution, id, outcome, verdict);
}

static void add_clauses(Buf *reason, const size_t by_fate[], const char *things)
{
    size_t all = by_fate[FATE_FRESH] + by_fate[FATE_RECOVERED] + by_fate[FATE_LOST];
    if (by_fate[FATE_RECOVERED] > 0)
        buf_printf(reason, "; %zu of %zu %s found again", by_fate[FATE_RECOVERED], all, things);
    if (by_fate[FATE_LOST] > 0)
        buf_printf(reason, "; %zu of %zu %s not found", by_fate[FATE_LOST], all, things);
}

static FunctionState state_of(const Account *account)
{
    FateCounts bytes = account->finding.counts;
    if (account->contexts[FATE_RECOVERED] || account->call_sites[FATE_RECOVERED] || bytes.recovered)
        return FUNCTION_RECOVERED;
    return account->contexts[FATE_LOST] || account->call_sites[FATE_LOST] || bytes.lost
               ? FUNCTION_LOST
               : FUNCTION_FRESH;
}

static FunctionFinding finding_of(Arena *arena, const Account *account)
{
    FunctionFinding finding = account->finding;
    finding.state = state_of(account);
    if (finding.state == FUNCTION_FRESH)
        return finding;
    Buf reason = buf_new(arena);
    if (!finding.subprogram)
        buf_add_c(&reason, "; no debug information");
    add_clauses(&reason, account->contexts, "contexts");
    add_clauses(&reason, account->call_sites, "calls");
    if (reason.len == 0)
        buf_add_c(&reason, "; a call in a context has changed");
    if (counts_at_risk(finding.counts) == 0)
        buf_add_c(&reason, "; no further bytes are at risk");
    finding.reason = str_skip(buf_str(&reason), 2);
    return finding;
}

/* A function that is only inlined has no row while its hosts take all that it has. */
static void list_account(Attribution *attribution, const Account *account)
{
    Findings *findings = &attribution->findings;
    FateCounts bytes = account->finding.counts;
    uint64_t guid = account->record->guid;
    if (!account->finding.module)
        vec_push(attribution->arena, &findings->entries,
                 (UnmatchedEntry){is_only_declared(attribution, guid)
                                      ? (Miss){bytes.unchecked, false, REASON_ONLY_DECLARED}
                                      : (Miss){bytes.total, true, REASON_NOT_DEFINED},
                                  symbol_of(attribution, guid)});
    else if (is_defined(account) || bytes.total > 0 || bytes.unchecked > 0)
        vec_push(attribution->arena, &findings->functions, finding_of(attribution->arena, account));
}

Findings memprof_conclude(Arena *arena, const MemprofAudit *audit, const MemprofModuleFit *fits,
                          size_t count)
{
    Attribution attribution = {arena, audit};
    vec_each (entry, &audit->profile->records) {
        Account *account = NEW(arena, Account);
        account->record = entry->value;
        idmap_insert(arena, &attribution.accounts, entry->key, NULL)->value = account;
    }
    for (size_t i = 0; i < count; i++)
        take_module(&attribution, &fits[i]);
    vec_each (entry, &attribution.accounts) {
        if (!is_defined(entry->value))
            take_undefined(&attribution, entry->value);
        check_call_sites(&attribution, entry->value);
    }
    vec_each (entry, &attribution.outcomes)
        charge(&attribution, entry->key, entry->value);
    vec_each (entry, &attribution.accounts)
        list_account(&attribution, entry->value);
    return attribution.findings;
}
