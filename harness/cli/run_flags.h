/* The command line of a run, with the variables that stand in for flags. */
#ifndef HARNESS_CLI_RUN_FLAGS_H
#define HARNESS_CLI_RUN_FLAGS_H
#include "base/options.h"
#include "harness/cli/listing.h"
#include "harness/run/options.h"

typedef enum { COLOUR_AUTO, COLOUR_ALWAYS, COLOUR_NEVER } ColourChoice;

/* The run's options, and the flags that are not stored there as they are written. */
typedef struct {
    RunOptions run;
    ListingOptions listing;
    ShowLevel test_output, print_result_after;
    ColourChoice colour;
    Str update, shard, xfail, xfail_not;
} RunFlags;

extern const OptionGroup run_flag_groups[];

/* Fills in `flags`, unless the help or the version is asked for. */
bool run_flags_parse(Arena *arena, const CommandSpec *spec, StrList args, RunFlags *flags,
                     ParsedOptions *parsed, Diag *diag);
#endif
