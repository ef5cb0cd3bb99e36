/* The command line of `profdata merge`. */
#ifndef MATCHER_CLI_PROFDATA_MERGE_OPTIONS_H
#define MATCHER_CLI_PROFDATA_MERGE_OPTIONS_H
#include "matcher/memprof/profdata.h"
#include "matcher/sample/read.h"
#include "matcher/sample/trim.h"
#include "matcher/sample/write.h"

typedef enum { MERGE_MEMPROF, MERGE_SAMPLES } MergeKind;
typedef enum { FAIL_NEVER, FAIL_IF_ANY, FAIL_IF_ALL } MergeFailureMode;
typedef enum { LAYOUT_NEST, LAYOUT_FLAT, LAYOUT_KEPT } MergeLayout;

typedef struct {
    MergeKind kind;
    Str output, input_list;
    StrList weighted_inputs;
    bool list_inputs;

    MergeFailureMode failure_mode;
    Str renaming_file, wanted, unwanted;
    MergeLayout layout;
    bool merged_bases;
    Str symbol_file;
    bool drop_symbols;
    uint64_t size_limit;

    SampleTrimOptions trim;
    bool has_cold_count;
    uint32_t cold_cutoff;
    bool contextless_summary;

    SampleReadOptions read;
    SampleWriteOptions write;
    MemprofMergeOptions memprof;
} MergeOptions;

extern const OptionGroup merge_option_groups[];

MergeOptions merge_default_options(void);
#endif
