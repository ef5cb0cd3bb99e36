/* Signs that a report is about the wrong inputs, which its figures alone would not show. */
#ifndef MATCHER_REPORT_WARNINGS_H
#define MATCHER_REPORT_WARNINGS_H
#include "matcher/report/program.h"
#include "matcher/report/report.h"
#include "matcher/sample/read.h"

/* Warns if a text profile lists far fewer samples than its headers state. */
void warn_if_cut_short(Str path, const SampleFile *file, Diag *diag);

/* Warns if entries were lost because the profile or the debug information has unmangled names. */
void warn_if_unmangled(const Report *report, const Program *program, Diag *diag);
#endif
