#include "matcher/report/report.h"

#include <math.h>

static int order_functions(const void *first, const void *second)
{
    const ReportFunction *a = first, *b = second;
    if (report_at_risk(a->counts) != report_at_risk(b->counts))
        return ORDER_OF(report_at_risk(b->counts), report_at_risk(a->counts));
    if (a->state != b->state)
        return ORDER_OF(b->state, a->state);
    if (a->counts.total != b->counts.total)
        return ORDER_OF(b->counts.total, a->counts.total);
    int order = str_compare(a->definition->name, b->definition->name);
    return order ? order : str_compare(a->module->source.name, b->module->source.name);
}

static int order_misses(const ReportMiss *a, const ReportMiss *b)
{
    return a->is_lost != b->is_lost ? ORDER_OF(b->is_lost, a->is_lost)
                                    : ORDER_OF(b->amount, a->amount);
}

static int order_entries(const void *first, const void *second)
{
    const ReportEntry *a = first, *b = second;
    int order = order_misses(&a->miss, &b->miss);
    return order ? order : str_compare(a->symbol, b->symbol);
}

static int order_contexts(const void *first, const void *second)
{
    const ReportContext *a = first, *b = second;
    int order = order_misses(&a->miss, &b->miss);
    return order ? order : ORDER_OF(a->id, b->id);
}

void report_sort(Report *report)
{
    vec_sort(&report->functions, order_functions);
    vec_sort(&report->entries, order_entries);
    vec_sort(&report->contexts, order_contexts);
}

const char *report_unit(const Report *report)
{
    return report->kind == REPORT_MEMPROF ? "bytes" : "samples";
}

const char *report_state_name(ReportState state)
{
    static const char *const names[] = {"fresh", "recovered", "renamed", "lost"};
    return names[state];
}

ReportFit report_fit(const Report *report, bool fresh_only)
{
    ReportCounts counts = report->counts;
    return (ReportFit){fresh_only ? report_fresh(counts) : counts.total - counts.lost,
                       counts.total};
}

static uint64_t parts_of(ReportFit fit, uint64_t whole)
{
    return fit.total ? (uint64_t)((unsigned __int128)fit.usable * whole / fit.total) : 0;
}

unsigned report_fit_hundredths(ReportFit fit)
{
    return (unsigned)parts_of(fit, 10000);
}

bool report_fit_reaches(ReportFit fit, double percent)
{
    return parts_of(fit, 100000000) >= (uint64_t)llround(percent * 1e6);
}
