/* Any bytes as the command line of an entry of compile_commands.json, which Jansson parses. It is
 * split into words, asked for its flags, and changed to print its module. */
#include "base/text.h"
#include "matcher/report/build_flags.h"
#include "matcher/report/clang.h"
#include "matcher/stale/thresholds.h"

static void read_command(Arena *arena, CompileCommand command)
{
    CompileCommands commands = {&command, 1};
    Diag diag = diag_new(arena);
    SampleThresholds thresholds = sample_thresholds_default();
    build_switch_is_on(commands, "salvage-stale-profile", false);
    build_uses_lto(commands);
    bool is_valid = build_take_options(arena, commands, sample_threshold_options,
                                       &(ParsedOptions){0}, &thresholds, &diag);
    StrList words = clang_print_command(arena, &command, REPORT_SAMPLES, (Str){0});
    if (is_valid != (diag.errors == 0) || !strlist_contains(words, STR("-emit-llvm")))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    StrList words = text_split_words(&arena, (Str){(const char *)data, size});
    if (words.len > 0)
        read_command(&arena, (CompileCommand){.words = words});
    arena_free(&arena);
    return 0;
}
