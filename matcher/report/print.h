/* A sorted report, for people and for programs. */
#ifndef MATCHER_REPORT_PRINT_H
#define MATCHER_REPORT_PRINT_H
#include "matcher/report/report.h"

typedef struct {
    bool hide_fresh; /* Leave the fresh functions out of the list. */
    bool fresh_only; /* What was recovered does not count towards the fit. */
    bool has_gate;
    double fail_under;
} ReportView;

static inline bool report_passes(const Report *report, const ReportView *view)
{
    return !view->has_gate ||
           report_fit_reaches(report_fit(report, view->fresh_only), view->fail_under);
}

void report_print_table(const Report *report, const ReportView *view, Buf *out);
void report_print_json(const Report *report, const ReportView *view, Buf *out);

/* "87.50%" */
Str report_percent_text(Arena *arena, ReportFit fit);
#endif
