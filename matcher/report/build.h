/* Fills a report from a profile of either kind. The report borrows from the profile and the
 * program, and its lists are not yet sorted. */
#ifndef MATCHER_REPORT_BUILD_H
#define MATCHER_REPORT_BUILD_H
#include "matcher/memprof/options.h"
#include "matcher/report/program.h"
#include "matcher/report/report.h"
#include "matcher/sample/read.h"
#include "matcher/stale/thresholds.h"

#define REASON_NOT_DEFINED STR("no module defines it")
#define REASON_ONLY_DECLARED STR("only declared; its code is elsewhere")

Report report_of_samples(Arena *arena, const SampleFile *file, SampleThresholds thresholds,
                         const Program *program);
Report report_of_memprof(Arena *arena, const MemprofProfile *profile, MemprofSettings settings,
                         const Program *program);
#endif
