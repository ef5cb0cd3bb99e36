#include "matcher/cli/report_options.h"

#include "base/machine.h"
#include "matcher/cli/commands.h"

#include <sys/ioctl.h>
#include <unistd.h>

enum { DEFAULT_MIN_CHECKED = 50, DEFAULT_WIDTH = 120 };

#define FIELD(name) offsetof(ReportOptions, name)

static const Option input_options[] = {
    {"p build", OPTION_TEXT, FIELD(build), "DIR",
     "Compile the sources in this build's compile_commands.json, up to where clang matches the "
     "profile."},
    {"clang", OPTION_TEXT, FIELD(inputs.clang), "FILE",
     "The compiler for -p, in place of the build's. It also reads bitcode."},
    {"llvm-dis", OPTION_TEXT, FIELD(inputs.llvm_dis), "FILE",
     "The program that reads bitcode. The default is an llvm-dis or a clang in PATH."},
    {"j threads", OPTION_U32, FIELD(inputs.threads), "N",
     "How many modules to work on at once. The default is the number of processors.", 1},
    {"profile-isfs", OPTION_SWITCH, FIELD(reading.text_is_flow_sensitive), NULL,
     "A sample profile in text has flow-sensitive discriminators."},
    {0},
};

static const Option gate_options[] = {
    {"fail-under", OPTION_REAL, FIELD(gate.fail_under), "PERCENT",
     "Exit with status 1 if less than this fits, of what could be checked."},
    {"min-checked", OPTION_REAL, FIELD(gate.min_checked), "PERCENT",
     "Exit with status 1 if less of the profile than this could be checked. With --fail-under, the "
     "default is 50."},
    {"fresh-only", OPTION_SWITCH, FIELD(gate.fresh_only), NULL,
     "Do not count what matching recovers as fitting. With -p, this is the default if the build "
     "does not salvage stale profiles."},
    {"salvage", OPTION_SWITCH, FIELD(salvage), NULL,
     "With -p, judge as if the build salvaged stale and unused profiles."},
    {0},
};

static const Option output_options[] = {
    {"hide-fresh", OPTION_SWITCH, FIELD(view.hide_fresh), NULL,
     "Leave the fresh functions out of the list."},
    {"width", OPTION_U32, FIELD(view.width), "N",
     "Shorten names so that rows have at most N characters; 0 keeps them whole. The default is the "
     "terminal's width, or 120."},
    {"json", OPTION_SWITCH, FIELD(json), NULL, "Print JSON in place of tables."},
    {"o output", OPTION_TEXT, FIELD(output), "FILE", "Write the report here."},
    {"html", OPTION_TEXT, FIELD(html), "FILE",
     "Also write a page with a treemap of the program. It holds the sampled source lines."},
    {0},
};

const OptionGroup report_option_groups[] = {
    {"Inputs", input_options},
    {"The gate", gate_options},
    {"Output", output_options},
    {"Sample profiles", sample_threshold_options, FIELD(thresholds)},
    {"MemProf profiles", memprof_setting_options, FIELD(memprof)},
    {0},
};

static bool check_percentage(const char *flag, double value, Diag *diag)
{
    return (value >= 0 && value <= 100) ||
           diag_fail(diag, "%s takes a percentage from 0 to 100", flag);
}

static bool check_usage(const ReportOptions *options, StrList paths, Diag *diag)
{
    if (paths.len < (options->build.ptr ? 1 : 2))
        return diag_fail(diag,
                         "name a profile and at least one module, or -p BUILD; see '%s --help'",
                         report_command.name);
    if (options->salvage && options->gate.fresh_only)
        return diag_fail(diag, "--salvage and --fresh-only contradict each other");
    size_t from_input = 0;
    vec_each (path, &paths)
        from_input += str_is(*path, "-");
    return check_percentage("--fail-under", options->gate.fail_under, diag) &&
           check_percentage("--min-checked", options->gate.min_checked, diag) &&
           (from_input < 2 || diag_fail(diag, "only one file can be read from standard input"));
}

static uint32_t default_width(Str output)
{
    struct winsize size;
    bool is_terminal = str_is(output, "-") && ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0;
    return is_terminal && size.ws_col > 0 ? size.ws_col : DEFAULT_WIDTH;
}

bool report_options_parse(Arena *arena, StrList args, ReportOptions *options, int *status)
{
    *options = (ReportOptions){.inputs.threads = machine_processors(),
                               .gate.min_checked = DEFAULT_MIN_CHECKED,
                               .output = STR("-"),
                               .thresholds = sample_thresholds_default(),
                               .memprof = memprof_settings_default()};
    ParsedOptions parsed = {0};
    if (!options_parse_main(arena, &report_command, args, options, &parsed, status))
        return false;
    Diag diag = diag_new(arena);
    if (!check_usage(options, parsed.operands, &diag)) {
        diag_flush(&diag);
        *status = REPORT_STATUS_ERROR;
        return false;
    }
    options->parsed = parsed;
    options->profile = parsed.operands.items[0];
    options->modules = strlist_skip(parsed.operands, 1);
    options->gate.has_gate =
        options_count(&parsed, "fail-under") > 0 || options_count(&parsed, "min-checked") > 0;
    if (options_count(&parsed, "width") == 0)
        options->view.width = default_width(options->output);
    return true;
}
