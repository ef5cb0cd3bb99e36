/* relit lint: its flags, the order of its steps, and where its outputs go. */
#include "base/machine.h"
#include "base/text.h"
#include "harness/cli/commands.h"
#include "harness/cli/discover_flags.h"
#include "harness/cli/report_paths.h"
#include "harness/lint_run/lint_run.h"
#include "harness/report/display.h"

#include <errno.h>
#include <unistd.h>

typedef struct {
    DiscoverOptions discover;
    bool runs, fixes, github;
    uint32_t workers;
    Str baseline, new_baseline, sarif;
} LintFlags;

#define AT(member) offsetof(LintFlags, member)

static const Option lint_flags[] = {
    {"run", OPTION_SWITCH, AT(runs), NULL,
     "Also run the tests, and find checks that hold for the wrong reason."},
    {"fix", OPTION_SWITCH, AT(fixes), NULL,
     "Repair each slip with which its test still passes, and list the rest."},
    {"baseline", OPTION_TEXT, AT(baseline), "FILE", "Report only the findings that FILE lacks."},
    {"write-baseline", OPTION_TEXT, AT(new_baseline), "FILE",
     "Record the findings in FILE instead. What it says of other tests stays."},
    {"github github-annotations", OPTION_SWITCH, AT(github), NULL,
     "Print a GitHub Actions annotation at each finding."},
    {"sarif", OPTION_TEXT, AT(sarif), "FILE", "Write the findings as SARIF; - is standard output."},
    {"j threads workers", OPTION_U32, AT(workers), "N",
     "Work on N tests at once. The default is the number of processors that relit may use.", 1},
    {"timeout", OPTION_REAL, AT(discover.timeout), "SECONDS",
     "With --run or --fix, end a test that takes longer; 0 for no limit."},
    {0},
};

static bool check_flags(const LintFlags *flags, const ParsedOptions *parsed, Diag *diag)
{
    Str written = flags->new_baseline;
    if (flags->baseline.ptr && written.ptr)
        return diag_fail(diag, "give --baseline or --write-baseline, not both");
    if (written.ptr && (written.len == 0 || str_is(written, "-") || str_eq(written, flags->sarif)))
        return diag_fail(diag, "--write-baseline needs a file of its own");
    if (options_count(parsed, "timeout") && flags->discover.timeout < 0)
        return diag_fail(diag, "--timeout takes no negative number");
    int error = written.ptr ? file_check_replaceable(written) : 0;
    return !error ||
           diag_fail(diag, "cannot write '%.*s': %s", STR_ARG(written), file_error(error));
}

/* So that the SARIF file is guarded as a run's reports are. */
static ReportOptions as_report(const LintFlags *flags)
{
    return (ReportOptions){.paths[REPORT_JSON] = flags->sarif};
}

static bool prepare_sarif(const LintFlags *flags, Diag *diag)
{
    ReportOptions report = as_report(flags);
    Str baseline = flags->baseline.ptr ? flags->baseline : flags->new_baseline;
    return report_paths_prepare(&report, REPORTS_FROM_TESTS, (StrList){&baseline, 1}, diag);
}

static bool read_baseline(Arena *arena, const LintFlags *flags, Baseline *baseline, Diag *diag)
{
    if (flags->new_baseline.ptr)
        return baseline_read(arena, flags->new_baseline, BASELINE_MAY_BE_NEW, baseline, diag);
    return !flags->baseline.ptr ||
           baseline_read(arena, flags->baseline, BASELINE_MUST_EXIST, baseline, diag);
}

static bool write_file(Str path, Str text, Diag *diag)
{
    int error = file_write_output(path, text);
    return !error || diag_fail(diag, "cannot write '%.*s': %s", STR_ARG(path), file_error(error));
}

static bool record_baseline(Buf *out, const LintFlags *flags, const Baseline *old, LintRun *run)
{
    size_t count;
    if (!write_file(flags->new_baseline, baseline_updated(out->arena, old, &run->outcome, &count),
                    run->diag))
        return false;
    vec_each (linted, &run->outcome.tests)
        vec_each (finding, &linted->findings)
            finding->is_known = true;
    lint_write_findings(out, &run->outcome);
    buf_printf(out, "Wrote %zu finding%s to ", count, count == 1 ? "" : "s");
    text_add_one_line(out, flags->new_baseline);
    buf_add_byte(out, '\n');
    return true;
}

/* Not through the display, which keeps GitHub from reading its lines. */
static void print_annotations(Arena *arena, const LintRun *run, int fd)
{
    Buf annotations = buf_new(arena);
    lint_write_github(&annotations, &run->outcome);
    int error = file_write_all(fd, buf_str(&annotations));
    if (error && error != EPIPE)
        diag_fail(run->diag, "cannot print the annotations: %s", file_error(error));
}

static int publish(Arena *arena, const LintFlags *flags, const Baseline *baseline, LintRun *run,
                   Display *display)
{
    Buf out = buf_new(arena), sarif = buf_new(arena);
    if (!flags->new_baseline.ptr) {
        run->outcome.gone = baseline_count_gone(arena, baseline, &run->outcome);
        lint_write_findings(&out, &run->outcome);
    } else if (!record_baseline(&out, flags, baseline, run)) {
        return EXIT_TROUBLE;
    }
    lint_write_summary(&out, &run->outcome);
    display_print(display, buf_str(&out));
    if (flags->github)
        print_annotations(arena, run, display->options->fd);
    if (flags->sarif.ptr) {
        lint_write_sarif(&sarif, &run->outcome);
        write_file(flags->sarif, buf_str(&sarif), run->diag);
    }
    display_check_output(display, run->diag);
    return run->diag->errors > 0               ? EXIT_TROUBLE
           : lint_outcome_fails(&run->outcome) ? EXIT_TESTS_FAILED
                                               : 0;
}

static int lint_session(Arena *arena, const LintFlags *flags, const Baseline *baseline,
                        Session *session, Display *display, Diag *diag)
{
    /* While a baseline is written, the old one excuses nothing. */
    static const Baseline empty;
    LintRun run = {session, flags->workers, flags->new_baseline.ptr ? &empty : baseline,
                   .diag = diag};
    ReportOptions report = as_report(flags);
    if (report_paths_spare_suites(&report, session, diag) && lint_run_read(&run) &&
        (!flags->fixes || lint_run_fix(&run)) && (!flags->runs || lint_run_examine(&run)))
        return publish(arena, flags, baseline, &run, display);
    /* Files that were already changed must not go unmentioned. */
    Buf repairs = buf_new(arena);
    vec_each (linted, &run.outcome.tests)
        linted->findings.len = 0;
    lint_write_findings(&repairs, &run.outcome);
    display_print(display, buf_str(&repairs));
    return session->pool.signal ? EXIT_SIGNAL_BASE + session->pool.signal : EXIT_TROUBLE;
}

/* Lint has a summary of its own. */
static bool show_progress(void *display, const RunEvent *event)
{
    return event->kind == ON_RUN_FINISHED || display_on_event(display, event);
}

static int lint_with_flags(Arena *arena, const LintFlags *flags, const Baseline *baseline,
                           Diag *diag)
{
    int fd = str_is(flags->sarif, "-") ? STDERR_FILENO : STDOUT_FILENO;
    DisplayOptions options = {.results = SHOW_FAILED,
                              .fd = fd,
                              .is_read_by_github = flags->github || getenv("GITHUB_ACTIONS"),
                              .progress_bar =
                                  isatty(fd) && !str_is(str_from(getenv("TERM")), "dumb")};
    Display display = display_new(&options);
    Session session;
    process_ignore_write_signals();
    int status = session_open(&session, &flags->discover,
                              (Listeners){&(Listener){show_progress, &display}, 1});
    if (status == 0)
        status = lint_session(arena, flags, baseline, &session, &display, diag);
    session_close(&session);
    display_close(&display);
    return status;
}

static int lint_main(Arena *arena, StrList args)
{
    LintFlags flags = {DISCOVER_DEFAULTS, .workers = machine_processors()};
    ParsedOptions parsed = {0};
    int status;
    if (!options_parse_main(arena, &lint_command, args, &flags, &parsed, &status))
        return status;
    Diag diag = diag_new(arena);
    Baseline baseline = {0};
    bool is_ready = prepare_sarif(&flags, &diag) &&
                    discover_flags_finish(arena, parsed.operands, &flags.discover, &diag) &&
                    check_flags(&flags, &parsed, &diag) &&
                    read_baseline(arena, &flags, &baseline, &diag);
    status = is_ready ? lint_with_flags(arena, &flags, &baseline, &diag) : EXIT_TROUBLE;
    diag_flush(&diag);
    return status;
}

const CommandSpec lint_command = {
    .name = "relit lint",
    .operands = "PATH...",
    .summary = "Find checks that check nothing",
    .description =
        "Reads the tests, and prints each finding with its place and a fix. Only --run "
        "and --fix run them. A line with 'relit-allow: RULE' turns a rule off for its test.\n"
        "The exit status is 0 if there is no new finding, 1 if there is one or a test "
        "fails under --run, and 2 for a problem with the flags, the configuration or a file.",
    .style = STYLE_GNU,
    .groups = (const OptionGroup[]){{"Linting", lint_flags},
                                    {"Finding tests", discover_flags, AT(discover)},
                                    {0}},
    .run = lint_main,
};
