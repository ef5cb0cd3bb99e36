#include "matcher/cli/profdata_merge_options.h"

#include "matcher/cli/profdata_files.h"

#define FIELD(name) offsetof(MergeOptions, name)
#define ONLY_INSTRUMENTATION "It is for profiles of instrumented counters, which are not read."

static const Option file_options[] = {
    {"sample", OPTION_CONSTANT, FIELD(kind), NULL, "The inputs are sample profiles.",
     MERGE_SAMPLES},
    {"instr", OPTION_CONSTANT, FIELD(kind), NULL,
     "The inputs are MemProf profiles. This is the default.", MERGE_MEMPROF},
    {"o output", OPTION_TEXT, FIELD(output), "FILE",
     "Write here, and not to standard output. It may be one of the profiles."},
    {"weighted-input", OPTION_LIST, FIELD(weighted_inputs), "WEIGHT,FILE",
     "An input whose counts are multiplied by a whole number."},
    {"f input-files", OPTION_TEXT, FIELD(input_list), "FILE",
     "More inputs, as lines of [WEIGHT,]FILE."},
    {"dump-input-file-list", OPTION_SWITCH, FIELD(list_inputs), NULL,
     "Print the inputs with their weights, and merge nothing."},
    {"j num-threads", OPTION_NO_EFFECT, 0, "N", "Inputs are added one after the other."},
    {"sparse keep-vtable-symbols", OPTION_NO_EFFECT, 0, NULL, ONLY_INSTRUMENTATION},
    {"supplement-instr-with-sample debug-info binary-file", OPTION_REFUSED, 0, "FILE",
     ONLY_INSTRUMENTATION},
    {0},
};

static const Option content_options[] = {
    {"failure-mode", OPTION_CHOICE, FIELD(failure_mode), "warn|any|all",
     "Fail never, if any input is invalid (the default), or only if all are."},
    {"r remapping-file", OPTION_TEXT, FIELD(renaming_file), "FILE",
     "Rename functions, by lines of OLD NEW."},
    {"function", OPTION_TEXT, FIELD(wanted), "REGEX",
     "Keep only the functions or contexts that match."},
    {"no-function", OPTION_TEXT, FIELD(unwanted), "REGEX",
     "Drop the functions or contexts that match."},
    {"convert-sample-profile-layout", OPTION_CHOICE, FIELD(layout), "nest|flat",
     "Turn contexts into inlinees, or gather all instances of a function in one record."},
    {"generate-merged-base-profiles", OPTION_SWITCH, FIELD(merged_bases), NULL,
     "When nesting, also add each inlinee to the top-level record of its function."},
    {"output-size-limit", OPTION_U64, FIELD(size_limit), "BYTES",
     "Drop the coldest functions until the output is no larger."},
    {0},
};

static const Option cold_options[] = {
    {"sample-trim-cold-context", OPTION_SWITCH, FIELD(trim.trim), NULL,
     "Drop contexts, or functions, whose total is below the cold count."},
    {"sample-merge-cold-context", OPTION_SWITCH, FIELD(trim.merge), NULL,
     "Cut such contexts to their last frames, and merge them."},
    {"sample-frame-depth-for-cold-context", OPTION_U32, FIELD(trim.kept_frames), "N",
     "How many frames to keep. The default is 1.", 1},
    {"profile-summary-cutoff-cold", OPTION_U32, FIELD(cold_cutoff), "MILLIONTHS",
     "The cold count is the least count needed to reach this share of all samples. The default is "
     "999999."},
    {"profile-summary-cold-count", OPTION_U64, FIELD(trim.cold_count), "N", "Set the cold count."},
    {"profile-summary-contextless", OPTION_SWITCH, FIELD(contextless_summary), NULL,
     "Merge contexts by function before counting. On by default."},
    {"profile-summary-cutoff-hot profile-summary-hot-count", OPTION_NO_EFFECT, 0, "N",
     "Merging does not depend on what is hot."},
    {0},
};

static const Option format_options[] = {
    {"extbinary", OPTION_CONSTANT, FIELD(write.format), NULL,
     "Write the extensible binary format. This is the default.", SAMPLE_EXTBINARY},
    {"text", OPTION_CONSTANT, FIELD(write.format), NULL, "Write text.", SAMPLE_TEXT},
    {"binary", OPTION_CONSTANT, FIELD(write.format), NULL,
     "Write the older binary format, which has no contexts or checksums.", SAMPLE_BINARY},
    {"gcc", OPTION_CONSTANT, FIELD(write.format), NULL,
     "An error, as in LLVM: GCC's format can only be read.", SAMPLE_GCC},
    {"compress-all-sections", OPTION_SWITCH, FIELD(write.compress), NULL, "Compress with zlib."},
    {"use-md5", OPTION_SWITCH, FIELD(write.use_md5), NULL,
     "Store each name as its MD5. This is done anyway if an input has such names."},
    {"gen-partial-profile", OPTION_SWITCH, FIELD(write.partial), NULL,
     "Mark the profile as partial: a function without samples may still be hot. The default is "
     "true if an input is partial."},
    {"split-layout", OPTION_SWITCH, FIELD(write.split_layout), NULL,
     "Store functions without inlinees apart from the others."},
    {"extbinary-write-vtable-type-prof", OPTION_SWITCH, FIELD(write.vtables), NULL,
     "Store the counts of vtables. The default is true if there are any."},
    {"prof-sym-list", OPTION_TEXT, FIELD(symbol_file), "FILE",
     "Add these names, one on each line, to the list of the profiled program's symbols."},
    {"drop-profile-symbol-list", OPTION_SWITCH, FIELD(drop_symbols), NULL,
     "Leave out the inputs' symbol lists."},
    {0},
};

const OptionGroup merge_option_groups[] = {
    {"Files", file_options},
    {"Reading sample profiles", profdata_read_options, FIELD(read)},
    {"Changing sample profiles", content_options},
    {"Cold contexts", cold_options},
    {"Writing sample profiles", format_options},
    {"MemProf profiles", memprof_merge_options, FIELD(memprof)},
    {0},
};

MergeOptions merge_default_options(void)
{
    return (MergeOptions){
        .output = STR("-"),
        .failure_mode = FAIL_IF_ANY,
        .layout = LAYOUT_KEPT,
        .trim = {.kept_frames = 1},
        .cold_cutoff = SAMPLE_CUTOFF_COLD,
        .contextless_summary = true,
        .read = {.pass = SAMPLE_PASS_LAST},
    };
}
