/* The command line of `profmatch profgen`, which is llvm-profgen's. */
#ifndef MATCHER_CLI_PROFGEN_FLAGS_H
#define MATCHER_CLI_PROFGEN_FLAGS_H
#include "base/options.h"
#include "matcher/profgen/context_profile.h"
#include "matcher/profgen/finish.h"
#include "matcher/profgen/script.h"
#include "matcher/sample/write.h"

typedef struct {
    Str binary, debug_binary, script, counts, output;
    ScriptOptions reading;
    bool show_mmap_events;

    ContextLimits unwinding;
    ContextProfileOptions contexts;
    bool every_function;
    FinishOptions finishing;

    bool skip_symbolization, use_offset, use_first_loaded_page;
    SampleWriteOptions writing;
    bool list_symbols;

    bool detailed_warnings, explain_truncation, show_density;
    double wanted_density;
    uint32_t density_cutoff;
} ProfgenSettings;

extern const OptionGroup profgen_flag_groups[];

/* Prints any error, help or version. Returns true if the command should go on; otherwise `status`
 * is what to exit with. */
bool profgen_flags_parse(Arena *arena, StrList args, ProfgenSettings *settings, int *status);
#endif
