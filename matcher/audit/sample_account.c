#include "matcher/audit/sample_account.h"

/* NULL unless the function was renamed. */
static const Rename *rename_of(const SampleAccount *account)
{
    const ModuleFunction *definition = account->fit->code.definition;
    return definition && function_is_renamed(definition) ? &definition->rename : NULL;
}

static bool llvm_finds_rename(const SampleAccount *account)
{
    return account->module->llvm_finds_rename[account->fit->code.definition->ir->index];
}

/* LLVM's writer hashes a name with its suffix, and does not tell the compiler to do so too. */
static bool is_hidden_by_md5(const SampleAccount *account)
{
    const FitRules *rules = account->fit->rules;
    return rules->profile->traits.md5_names && !rules->profile->file->has_unique_suffixes &&
           str_contains(account->fit->code.symbol, STR(".__uniq."));
}

bool account_is_found(const SampleAccount *account)
{
    if (is_hidden_by_md5(account))
        return false;
    return !rename_of(account) ||
           (account->fit->rules->settings.salvages_names && llvm_finds_rename(account));
}

/* Where the compiler salvages nothing, what it could recover is shown as such and does not count.
 */
Fate account_name_fate(const SampleAccount *account)
{
    AuditSettings settings = account->fit->rules->settings;
    if (is_hidden_by_md5(account))
        return FATE_LOST;
    if (!rename_of(account))
        return FATE_FRESH;
    if (!settings.at_matching_point)
        return FATE_RECOVERED;
    bool is_found =
        settings.salvages_sites ? account_is_found(account) : llvm_finds_rename(account);
    return is_found ? FATE_RECOVERED : FATE_LOST;
}

/* The flat record also counts the entries of inlinees, whose own samples are not in the account,
 * and the lines of any namesake. */
static FunctionState state_of(const SampleAccount *account)
{
    FateCounts own = account->samples;
    FateCounts flat = account->shares_entry ? own : account->fit->samples;
    if (rename_of(account))
        return FUNCTION_RENAMED;
    if (own.recovered > 0 || flat.recovered > 0)
        return FUNCTION_RECOVERED;
    return own.lost > 0 || flat.lost > 0 ? FUNCTION_LOST : FUNCTION_FRESH;
}

static Buf *next_clause(Buf *reason)
{
    if (reason->len > 0)
        buf_add_c(reason, "; ");
    return reason;
}

static void explain_rename(const SampleAccount *account, Buf *reason)
{
    const Rename *rename = rename_of(account);
    if (!rename)
        return;
    if (rename->evidence == RENAME_BY_CALLS)
        buf_printf(reason, "calls %.0f%% alike", (double)rename->similarity * 100);
    else
        buf_add_c(reason,
                  rename->evidence == RENAME_BY_CHECKSUM ? "same checksum" : "same base name");
    if (!llvm_finds_rename(account))
        buf_add_c(next_clause(reason), "LLVM 22 does not find this rename");
    else if (account_name_fate(account) == FATE_LOST)
        buf_add_c(next_clause(reason), "the build lacks -salvage-unused-profile");
}

static void explain_sites(const SampleAccount *account, Buf *reason)
{
    const FunctionFit *fit = account->fit;
    bool probe_based = fit->rules->profile->traits.probe_based;
    if (fit->lacks_sites) {
        buf_add_c(next_clause(reason), probe_based ? "no pseudo probes" : "no debug information");
        return;
    }
    if (account->checksum_differs)
        buf_printf(next_clause(reason), "%s%s",
                   fit->code.descriptor ? "checksum changed" : "no checksum in the module",
                   fit->paired.len > 0 ? "" : ", no call to align by");
    size_t recovered = fit->calls[FATE_RECOVERED], lost = fit->calls[FATE_LOST];
    size_t calls = fit->calls[FATE_FRESH] + recovered + lost;
    if (recovered > 0)
        buf_printf(next_clause(reason), "%zu of %zu calls found again", recovered, calls);
    if (lost > 0)
        buf_printf(next_clause(reason), "%zu of %zu calls not found", lost, calls);
    if (fit->has_lost_lines && !probe_based)
        buf_add_c(next_clause(reason), "lines without calls have shifted");
    if (fit_drops_moves(fit) && fit->departures.len > 0)
        buf_add_c(next_clause(reason), "LLVM 22 moves no sites in a renamed function");
}

void call_path_explain(CallPath path, Buf *reason)
{
    if (path.fate == FATE_FRESH)
        return;
    buf_add_c(next_clause(reason),
              path.is_in_context ? "reached through a call in " : "inlined at a call in ");
    sample_name_add(reason, path.caller);
    buf_add_c(reason, path.fate == FATE_LOST ? " that was not found" : " that was found again");
}

FunctionFinding account_finding(Arena *arena, const SampleAccount *account)
{
    const FunctionCode *code = &account->fit->code;
    FunctionFinding finding = {code->symbol,      code->subprogram,  account->module->ir,
                               !code->definition, state_of(account), .counts = account->samples,
                               account->lines};
    if (finding.state == FUNCTION_RENAMED)
        finding.former_symbol = sample_name_spelling(arena, rename_of(account)->from);
    if (finding.state == FUNCTION_FRESH)
        return finding;
    Buf reason = buf_new(arena);
    explain_rename(account, &reason);
    if (is_hidden_by_md5(account))
        buf_add_c(next_clause(&reason), "LLVM 22 finds no '.__uniq.' name in an MD5 profile");
    explain_sites(account, &reason);
    call_path_explain(account->worst_path, &reason);
    /* The flat record takes a site for found if any of its callees is. */
    if (reason.len == 0)
        buf_add_c(&reason, "one of several calls at one site has changed");
    if (account->shares_entry)
        buf_add_c(next_clause(&reason), "another function of this name shares its entry");
    finding.reason = buf_str(&reason);
    return finding;
}
