#include "matcher/loader/staleness.h"

#include "matcher/loader/hot_counts.h"
#include "matcher/stale/sites.h"

#include <inttypes.h>

typedef struct {
    const SampleMatch *match;
    IdMap former_names; /* Their keys. */
    Staleness sums;
} Counter;

static void count_stale(Counter *counter, const SampleRecord *record, bool is_top_level)
{
    const IrProbeDescriptor *descriptor = function_table_descriptor(counter->match->table, record);
    if (!descriptor)
        return;
    if (descriptor->checksum != record->checksum) {
        counter->sums.stale.count += is_top_level;
        counter->sums.stale.samples += record->total;
        return;
    }
    vec_each (inlinee, &record->inlinees)
        count_stale(counter, inlinee->record, false);
}

static void count_renamed_samples(Counter *counter, const SampleRecord *record)
{
    uint64_t key = loaded_key(counter->match->table->profile, record->name);
    if (idmap_find(&counter->former_names, key)) {
        counter->sums.renamed.samples += record->total;
        return;
    }
    vec_each (inlinee, &record->inlinees)
        count_renamed_samples(counter, inlinee->record);
}

static void add_by_state(Counter *counter, SiteState state, CountAndSamples amount)
{
    if (state == SITE_MATCHED)
        return;
    Staleness *sums = &counter->sums;
    CountAndSamples *sum =
        state == SITE_RECOVERED ? &sums->recovered_calls : &sums->mismatched_calls;
    sum->count += amount.count;
    sum->samples += amount.samples;
}

static void count_calls(Counter *counter, const SampleRecord *record)
{
    const FunctionSites *sites = match_sites(counter->match, record);
    if (!sites)
        return;
    counter->sums.calls += sites->states.len;
    vec_each (entry, &sites->states)
        add_by_state(counter, sites_state(sites, site_from_key(entry->key)),
                     (CountAndSamples){.count = 1});
}

static void count_call_samples(Counter *counter, const SampleRecord *record)
{
    const FunctionSites *sites = match_sites(counter->match, record);
    if (!sites || sites->states.len == 0)
        return;
    vec_each (line, &record->lines)
        add_by_state(counter, sites_state(sites, line->site),
                     (CountAndSamples){.samples = line->count});
    vec_each (inlinee, &record->inlinees) {
        SiteState state = sites_state(sites, inlinee->site);
        add_by_state(counter, state, (CountAndSamples){.samples = inlinee->record->total});
        if (state != SITE_MISMATCHED)
            count_call_samples(counter, inlinee->record);
    }
}

static void count_function(Counter *counter, const SampleRecord *record)
{
    counter->sums.functions.count++;
    counter->sums.functions.samples += record->total;
    if (counter->sums.has_checksums)
        count_stale(counter, record, true);
    if (counter->former_names.len > 0)
        count_renamed_samples(counter, record);
    count_calls(counter, record);
    count_call_samples(counter, record);
}

Staleness staleness_count(Arena *arena, SampleMatch *match)
{
    const FunctionTable *table = match->table;
    Counter counter = {match, .sums = {.has_checksums = table->profile->traits.probe_based,
                                       .has_renames = match->settings.salvage_names}};
    vec_each (function, &table->functions) {
        if (!function_is_renamed(function))
            continue;
        uint64_t key = loaded_key(table->profile, function->rename.from);
        idmap_insert(arena, &counter.former_names, key, NULL);
        counter.sums.renamed.count += !function_is_imported(function);
    }
    SampleLookup lookup = match_lookup(match);
    vec_each (function, &table->functions) {
        if (!function_is_eligible(function) || function_is_imported(function))
            continue;
        const SampleRecord *record = sample_lookup_function(&lookup, function->own_name);
        if (record)
            count_function(&counter, record);
    }
    return counter.sums;
}

static void print_shares(Buf *out, CountAndSamples part, CountAndSamples whole, const char *counted,
                         const char *sampled)
{
    buf_printf(out,
               "(%" PRIu64 "/%" PRIu64 ") of %s and (%" PRIu64 "/%" PRIu64 ") of samples %s.\n",
               part.count, whole.count, counted, part.samples, whole.samples, sampled);
}

void staleness_print(const Staleness *staleness, Buf *out)
{
    CountAndSamples lost = staleness->mismatched_calls, recovered = staleness->recovered_calls;
    CountAndSamples invalid = {lost.count + recovered.count, lost.samples + recovered.samples};
    if (staleness->has_checksums)
        print_shares(out, staleness->stale, staleness->functions, "functions' profile are invalid",
                     "are discarded due to function hash mismatch");
    if (staleness->has_renames)
        print_shares(out, staleness->renamed, staleness->functions,
                     "functions' profile are matched", "are reused by call graph matching");
    print_shares(out, invalid, (CountAndSamples){staleness->calls, staleness->functions.samples},
                 "callsites' profile are invalid",
                 "are discarded due to callsite location mismatch");
    print_shares(out, recovered, invalid, "callsites", "are recovered by stale profile matching");
}

void staleness_print_metadata(const Staleness *staleness, const IrModule *module, Buf *out)
{
    const struct {
        bool is_shown;
        const char *key;
        uint64_t value;
    } figures[] = {
        {staleness->has_checksums, "NumStaleProfileFunc", staleness->stale.count},
        {staleness->has_checksums, "TotalProfiledFunc", staleness->functions.count},
        {staleness->has_checksums, "MismatchedFunctionSamples", staleness->stale.samples},
        {staleness->has_checksums, "TotalFunctionSamples", staleness->functions.samples},
        {staleness->has_renames, "NumCallGraphRecoveredProfiledFunc", staleness->renamed.count},
        {staleness->has_renames, "NumCallGraphRecoveredFuncSamples", staleness->renamed.samples},
        {true, "NumMismatchedCallsites", staleness->mismatched_calls.count},
        {true, "NumRecoveredCallsites", staleness->recovered_calls.count},
        {true, "TotalProfiledCallsites", staleness->calls},
        {true, "MismatchedCallsiteSamples", staleness->mismatched_calls.samples},
        {true, "RecoveredCallsiteSamples", staleness->recovered_calls.samples},
    };
    /* Named metadata that is written twice adds up, so figures already there are kept. */
    buf_printf(out, "!llvm.stats = !{!%" PRIu64 "}\n!%" PRIu64 " = !{", module->next_metadata,
               module->next_metadata);
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        if (figures[i].is_shown)
            buf_printf(out, "!\"%s\", i64 %" PRId64 "%s", figures[i].key, (int64_t)figures[i].value,
                       i + 1 < COUNT_OF(figures) ? ", " : "}\n");
}

bool staleness_exceeds(Arena *arena, const FunctionTable *table, StalenessLimits limits)
{
    const LoadedProfile *profile = table->profile;
    if (profile->selection.records.len < limits.min_functions)
        return false;
    uint64_t least = summary_least_count(summary_of_file(arena, profile->file), limits.hot_cutoff),
             hot = 0, stale = 0;
    vec_each (record, &profile->selection.records) {
        const IrProbeDescriptor *descriptor =
            (*record)->total >= least ? function_table_descriptor(table, *record) : NULL;
        hot += descriptor != NULL;
        stale += descriptor && descriptor->checksum != (*record)->checksum;
    }
    return hot >= limits.min_functions && stale * 100 >= hot * limits.percent;
}
