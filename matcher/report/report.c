#include "matcher/report/report.h"

#include <math.h>

const char *report_unit(const Report *report)
{
    return report->kind == REPORT_MEMPROF ? "bytes" : "samples";
}

const char *report_state_name(FunctionState state)
{
    static const char *const names[] = {"fresh", "recovered", "renamed", "lost"};
    return names[state];
}

const char *report_miss_state_name(const Miss *miss)
{
    return miss->is_lost ? "lost" : "unchecked";
}

Share report_fit(const Report *report)
{
    FateCounts counts = report->findings.counts;
    return (Share){report->gate.fresh_only ? counts_fresh(counts) : counts.total - counts.lost,
                   counts.total};
}

Share report_checked(const Report *report)
{
    FateCounts counts = report->findings.counts;
    Share share = {counts.total, counts.total};
    saturate_add(&share.whole, counts.unchecked);
    return share;
}

Share report_applied(const Report *report)
{
    return (Share){report->findings.applied, report_checked(report).whole};
}

bool report_passes(const Report *report)
{
    ReportGate gate = report->gate;
    return !gate.has_gate || (share_reaches(report_fit(report), gate.fail_under) &&
                              share_reaches(report_checked(report), gate.min_checked));
}

static uint64_t parts_of(Share share, uint64_t scale)
{
    return share.whole ? (uint64_t)((unsigned __int128)share.part * scale / share.whole) : 0;
}

unsigned share_hundredths(Share share)
{
    return (unsigned)parts_of(share, 10000);
}

Str share_text(Arena *arena, Share share)
{
    unsigned hundredths = share_hundredths(share);
    return str_format(arena, "%u.%02u%%", hundredths / 100, hundredths % 100);
}

bool share_reaches(Share share, double percent)
{
    return parts_of(share, 100000000) >= (uint64_t)llround(percent * 1e6);
}
