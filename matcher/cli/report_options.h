/* The flags of `profmatch report`. */
#ifndef MATCHER_CLI_REPORT_OPTIONS_H
#define MATCHER_CLI_REPORT_OPTIONS_H
#include "matcher/memprof/options.h"
#include "matcher/report/inputs.h"
#include "matcher/report/print.h"
#include "matcher/sample/read.h"
#include "matcher/stale/thresholds.h"

typedef struct {
    Str profile, build;
    StrList modules;      /* Files and folders, as typed. */
    ProgramInputs inputs; /* The flags fill only its tools and threads. */
    bool salvage;
    ReportGate gate;
    ReportView view;
    bool json;
    Str output, html;
    SampleReadOptions reading;
    SampleThresholds thresholds;
    MemprofSettings memprof;
    ParsedOptions parsed;
} ReportOptions;

enum { REPORT_STATUS_UNFIT = 1, REPORT_STATUS_ERROR = 2 };

extern const OptionGroup report_option_groups[];

/* As `options_parse_main`. */
bool report_options_parse(Arena *arena, StrList args, ReportOptions *options, int *status);
#endif
