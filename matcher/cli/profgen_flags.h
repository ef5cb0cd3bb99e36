/* The command line of `profmatch profgen`, which is llvm-profgen's. */
#ifndef MATCHER_CLI_PROFGEN_FLAGS_H
#define MATCHER_CLI_PROFGEN_FLAGS_H
#include "base/options.h"
#include "matcher/profgen/disassembly.h"
#include "matcher/profgen/generate.h"
#include "matcher/sample/write.h"

typedef struct {
    BinaryOptions binary;
    GenerateOptions generating;

    Str output;
    bool skip_symbolization;
    SampleWriteOptions writing;
    bool keep_vtables, list_symbols;

    bool disassemble;
    DisassemblyOptions listing;

    bool detailed_warnings, show_mmap_events, show_density;
    double wanted_density;
    uint32_t density_cutoff;
} ProfgenSettings;

extern const OptionGroup profgen_flag_groups[];

/* Prints any error, help or version. Returns true if the command should go on; otherwise `status`
 * is what to exit with. */
bool profgen_flags_parse(Arena *arena, StrList args, ProfgenSettings *settings, int *status);
#endif
