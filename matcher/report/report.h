/* How well a profile of either kind fits a whole program. Each sample or byte of the profile is
 * counted once: under a function, under an unmatched entry, or as unchecked. */
#ifndef MATCHER_REPORT_REPORT_H
#define MATCHER_REPORT_REPORT_H
#include "base/buf.h"
#include "base/saturate.h"
#include "matcher/ir/module.h"

typedef enum { REPORT_SAMPLES, REPORT_MEMPROF } ReportKind;
typedef enum { REPORT_FRESH, REPORT_RECOVERED, REPORT_RENAMED, REPORT_LOST } ReportState;

/* What is neither recovered nor lost is fresh. */
typedef struct {
    uint64_t total, recovered, lost;
} ReportCounts;

typedef struct {
    const IrFunction *definition;
    const IrModule *module;
    ReportState state;
    Str former_symbol; /* Of a renamed function. */
    Str reason;
    ReportCounts counts;
} ReportFunction;

/* Something in the profile that nothing in the code took. */
typedef struct {
    uint64_t amount;
    bool is_lost; /* Otherwise it could not be checked, and counts neither way. */
    Str reason;
} ReportMiss;

typedef struct {
    ReportMiss miss;
    Str symbol; /* Or a number, where the profile keeps no name. */
} ReportEntry;

typedef struct {
    Str symbol;
    uint32_t line_offset, column;
} ReportFrame;

/* Its bytes, if lost, are also among those of a function or an entry. */
typedef struct {
    ReportMiss miss;
    uint64_t id;
    const char *hint;
    VEC(ReportFrame) frames; /* Innermost first. */
} ReportContext;

typedef struct {
    ReportKind kind;
    Str profile_path;
    size_t module_count;
    VEC(ReportFunction) functions;
    VEC(ReportEntry) entries;
    VEC(ReportContext) contexts;
    ReportCounts counts;
    uint64_t unchecked;
} Report;

static inline uint64_t report_at_risk(ReportCounts counts)
{
    saturate_add(&counts.lost, counts.recovered);
    return counts.lost;
}

static inline uint64_t report_fresh(ReportCounts counts)
{
    return counts.total - MIN_OF(counts.total, report_at_risk(counts));
}

/* Puts the most at risk first in each list. */
void report_sort(Report *report);

/* "samples" or "bytes" */
const char *report_unit(const Report *report);
const char *report_state_name(ReportState state);

/* The share of the checked profile that can still be used. */
typedef struct {
    uint64_t usable, total;
} ReportFit;

ReportFit report_fit(const Report *report, bool fresh_only);
/* In hundredths of a percent, rounded down so that only all of it is 100%. 0 if nothing was
 * checked. */
unsigned report_fit_hundredths(ReportFit fit);
/* Exact, for a percentage from 0 to 100 with up to six decimals. */
bool report_fit_reaches(ReportFit fit, double percent);
#endif
