/* How well a profile of either kind fits a whole program, and whether that passes the gate. */
#ifndef MATCHER_REPORT_REPORT_H
#define MATCHER_REPORT_REPORT_H
#include "base/buf.h"
#include "matcher/audit/findings.h"

typedef enum { REPORT_SAMPLES, REPORT_MEMPROF } ReportKind;

typedef struct {
    bool fresh_only; /* What was recovered does not count towards the fit. */
    bool has_gate;
    double fail_under, min_checked; /* Percentages. */
} ReportGate;

typedef struct {
    ReportKind kind;
    Str profile_path;
    size_t module_count;
    bool knows_applied; /* The findings say what the compiler applies. */
    ReportGate gate;
    Findings findings; /* Sorted. */
} Report;

/* "samples" or "bytes" */
const char *report_unit(const Report *report);
const char *report_state_name(FunctionState state);
const char *report_miss_state_name(const Miss *miss);

typedef struct {
    uint64_t part, whole;
} Share;

/* Of what was checked, that which can still be used. */
Share report_fit(const Report *report);
/* These two are shares of the whole profile. */
Share report_checked(const Report *report);
Share report_applied(const Report *report);

/* True without a gate. */
bool report_passes(const Report *report);

/* In hundredths of a percent, rounded down so that only all of it is 100%. 0 of nothing is 0. */
unsigned share_hundredths(Share share);
/* "87.50%" */
Str share_text(Arena *arena, Share share);
/* Exact, for a percentage from 0 to 100 with up to six decimals. */
bool share_reaches(Share share, double percent);
#endif
