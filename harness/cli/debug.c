/* The command line of `relit debug`. */
#include "harness/debug/debug.h"

#include "base/file.h"
#include "base/text.h"
#include "harness/cli/commands.h"
#include "harness/cli/discover_flags.h"
#include "harness/cli/run_flags.h"

#include <unistd.h>

typedef struct {
    RunFlags run; /* So that LIT_OPTS counts as it did in the run. */
    DebugOptions debug;
} DebugFlags;

#define AT(member) offsetof(DebugFlags, member)

static const Option debug_flags[] = {
    {"under", OPTION_TEXT, AT(debug.under), "COMMAND",
     "Start the line's program under this command, on the terminal: 'gdb --args', 'valgrind'."},
    {"stage", OPTION_TEXT, AT(debug.stage), "N|NAME",
     "With --under, which of the line's programs. The default is the first that does more than "
     "supply the input."},
    {"shell", OPTION_SWITCH, AT(debug.opens_shell), NULL,
     "Open $SHELL where the line would start, with its environment."},
    {"timeout", OPTION_REAL, AT(run.discover.timeout), "SECONDS",
     "End the test after this time. It does not apply to --under and --shell."},
    {"no-builtins", OPTION_SWITCH, AT(run.discover.no_builtins), NULL,
     "Start the real FileCheck, split-file, not and count."},
    {0},
};

static bool take_final_number(Str *place, uint32_t *number)
{
    size_t colon = str_find_last_byte(*place, ':');
    if (colon == STR_NOT_FOUND || file_exists(*place) ||
        !str_to_u32(str_skip(*place, colon + 1), number))
        return false;
    *place = str_head(*place, colon);
    return true;
}

/* Reads "TEST", "TEST:LINE", or a place as it is printed: "TEST:LINE:COLUMN:". */
static bool split_place(Str *place, size_t *line, Diag *diag)
{
    uint32_t number;
    if (!file_exists(*place))
        str_consume_suffix(place, STR(":"));
    if (!take_final_number(place, &number))
        return true;
    uint32_t before;
    *line = take_final_number(place, &before) ? before : number;
    return *line > 0 || diag_fail(diag, "lines count from 1");
}

static bool settle(Arena *arena, StrList operands, DebugFlags *flags, Diag *diag)
{
    DebugOptions *debug = &flags->debug;
    if (operands.len != 1)
        return diag_fail(diag, "name one test, as TEST or TEST:LINE; see 'relit debug --help'");
    if (debug->under.ptr && debug->opens_shell)
        return diag_fail(diag, "--under and --shell do not go together");
    if (debug->stage.ptr && !debug->under.ptr)
        return diag_fail(diag, "--stage needs --under");
    if (!run_flags_parse_lit_opts(arena, &run_command, &flags->run, &(ParsedOptions){0}, diag))
        return false;
    debug->exec.per_test_coverage = flags->run.run.exec.per_test_coverage;
    debug->colour = run_flags_want_colour(flags->run.colour, STDERR_FILENO);
    return split_place(operands.items, &debug->line, diag) &&
           discover_flags_finish(arena, operands, &flags->run.discover, diag);
}

static int debug_main(Arena *arena, StrList args)
{
    DebugFlags flags = {{DISCOVER_DEFAULTS}};
    ParsedOptions parsed = {0};
    int status;
    if (!options_parse_main(arena, &debug_command, args, &flags, &parsed, &status))
        return status;
    Diag diag = diag_new(arena);
    bool is_settled = settle(arena, parsed.operands, &flags, &diag);
    diag_flush(&diag);
    if (!is_settled)
        return EXIT_TROUBLE;
    Session session;
    status = session_open(&session, &flags.run.discover, (Listeners){0});
    if (status == 0)
        status = debug_test(&session, &flags.debug);
    session_close(&session);
    return status;
}

const CommandSpec debug_command = {
    .name = "relit debug",
    .operands = "TEST[:LINE]",
    .summary = "Rerun one RUN line, by itself or in a debugger",
    .description =
        "Runs the RUN lines before LINE in the test's folder and environment, then prints what "
        "that line gives FileCheck. Without LINE, it takes the line that fails.\n"
        "The exit status is 0 if all those lines pass, 1 if one fails, and 2 for any other "
        "problem. With --under or --shell, it is that command's.",
    .style = STYLE_GNU,
    .groups = (const OptionGroup[]){{"Debugging", debug_flags},
                                    {"Finding tests", discover_flags, AT(run.discover)},
                                    {0}},
    .run = debug_main,
};
