/* The command line of a run, with the variables that stand in for flags. */
#ifndef HARNESS_CLI_RUN_FLAGS_H
#define HARNESS_CLI_RUN_FLAGS_H
#include "base/options.h"
#include "harness/affected/affected.h"
#include "harness/cache/cache.h"
#include "harness/cli/listing.h"
#include "harness/report/report.h"
#include "harness/update/update.h"
#include "harness/warm/warm.h"

typedef enum { COLOUR_AUTO, COLOUR_ALWAYS, COLOUR_NEVER } ColourChoice;

typedef struct {
    DiscoverOptions discover;
    RunOptions run;
    DisplayOptions display;
    ReportOptions report;
    CacheOptions cache;
    WarmOptions warm;
    AffectedOptions affected;
    ListingOptions listing;
    UpdateMode update_mode;
    bool watch;
    /* As written; `run_flags_parse` turns these into the options above. */
    ShowLevel test_output, print_result_after;
    ColourChoice colour;
    Str update, shard;
} RunFlags;

extern const OptionGroup run_flag_groups[];

/* Fills in `flags`, unless the help or the version is asked for. */
bool run_flags_parse(Arena *arena, const CommandSpec *spec, StrList args, RunFlags *flags,
                     ParsedOptions *parsed, Diag *diag);
/* Only the last step of that. */
bool run_flags_parse_lit_opts(Arena *arena, const CommandSpec *spec, RunFlags *flags,
                              ParsedOptions *parsed, Diag *diag);

bool run_flags_want_colour(ColourChoice choice, int fd);
#endif
