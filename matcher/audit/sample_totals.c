#include "matcher/audit/sample_totals.h"

void counts_add(SampleCounts *counts, Fate fate, uint64_t samples)
{
    saturate_add(&counts->total, samples);
    if (fate == FATE_FRESH)
        return;
    saturate_add(&counts->mismatched, samples);
    saturate_add(fate == FATE_LOST ? &counts->lost : &counts->recovered, samples);
}

/* The flat record also counts the entries of inlinees, whose own samples are not in the account,
 * and the lines of any namesake. */
static bool has_samples(const Account *account, Fate fate)
{
    return account->samples[fate] > 0 ||
           (!account->shares_entry && account->fit->samples[fate] > 0);
}

static SampleState state_of(const Account *account)
{
    if (function_is_renamed(account->fit->function))
        return SAMPLE_RENAMED;
    if (has_samples(account, FATE_RECOVERED))
        return SAMPLE_RECOVERED;
    return has_samples(account, FATE_LOST) ? SAMPLE_LOST : SAMPLE_FRESH;
}

static Buf *next_clause(Buf *reason)
{
    if (reason->len > 0)
        buf_add_c(reason, "; ");
    return reason;
}

static void explain_rename(const Rename *rename, Buf *reason)
{
    if (rename->evidence == RENAME_BY_BASE_NAME)
        buf_add_c(reason, "same base name");
    else if (rename->evidence == RENAME_BY_CHECKSUM)
        buf_add_c(reason, "same checksum");
    else if (rename->evidence == RENAME_BY_CALLS)
        buf_printf(reason, "calls %.0f%% alike", (double)rename->similarity * 100);
}

static bool has_shifted_lines(const FunctionFit *fit)
{
    if (fit->profile->traits.probe_based)
        return false;
    vec_each (line, &fit->record->lines)
        if (line->targets.len == 0 && line->count > 0 &&
            fit_line(fit, fit->record, line) == FATE_LOST)
            return true;
    return false;
}

static void explain_sites(const Account *account, Buf *reason)
{
    const FunctionFit *fit = account->fit;
    bool probe_based = fit->profile->traits.probe_based;
    if (fit->lacks_sites) {
        buf_add_c(next_clause(reason), probe_based ? "no pseudo probes" : "no debug information");
        return;
    }
    if (account->checksum_differs)
        buf_printf(next_clause(reason), "%s%s",
                   fit->function->descriptor ? "checksum changed" : "no checksum in the module",
                   fit->paired.len > 0 ? "" : ", no call to align by");
    size_t recovered = fit->calls[FATE_RECOVERED], lost = fit->calls[FATE_LOST];
    size_t calls = fit->calls[FATE_FRESH] + recovered + lost;
    if (recovered > 0)
        buf_printf(next_clause(reason), "%zu of %zu calls found again", recovered, calls);
    if (lost > 0)
        buf_printf(next_clause(reason), "%zu of %zu calls not found", lost, calls);
    if (has_shifted_lines(fit))
        buf_add_c(next_clause(reason), "lines without calls have shifted");
}

static void explain_inlining(const Account *account, Buf *reason)
{
    if (account->has_stale_inlinee)
        buf_add_c(next_clause(reason), "checksum of an inlined function changed");
    if (account->worst_path.fate == FATE_FRESH)
        return;
    buf_add_c(next_clause(reason), "inlined at a call in ");
    sample_name_add(reason, account->worst_path.culprit);
    buf_add_c(reason, account->worst_path.fate == FATE_LOST ? " that was not found"
                                                            : " that was found again");
}

SampleFinding account_finding(Arena *arena, const Account *account)
{
    const ModuleFunction *function = account->fit->function;
    SampleFinding finding = {function->ir, account->module, function->own_name, state_of(account)};
    if (function_is_renamed(function))
        finding.profile_name = sample_name_spelling(arena, function->rename.from);
    for (Fate fate = 0; fate < FATE_COUNT; fate++)
        counts_add(&finding.samples, fate, account->samples[fate]);
    if (finding.state == SAMPLE_FRESH)
        return finding;
    Buf reason = buf_new(arena);
    explain_rename(&function->rename, &reason);
    explain_sites(account, &reason);
    explain_inlining(account, &reason);
    /* The flat record takes a site for found if any of its callees is. */
    if (reason.len == 0 && finding.state != SAMPLE_RENAMED)
        buf_add_c(&reason, "one of several calls at one site has changed");
    if (account->shares_entry)
        buf_add_c(next_clause(&reason), "another function of this name shares its entry");
    finding.reason = buf_str(&reason);
    return finding;
}
