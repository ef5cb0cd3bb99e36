#include "harness/cli/run_flags.h"

#include "base/machine.h"
#include "base/text.h"
#include "harness/cli/debug_hint.h"
#include "harness/cli/discover_flags.h"
#include "harness/cli/scheduler.h"

#include <unistd.h>

/* The flags that variables stand for go first, so that the command line overrides them. */
static StrList flags_from_variables(Arena *arena)
{
    static const char *const pairs[][2] = {
        {"LIT_MAX_WORKERS", "workers"},
        {"LIT_FILTER", "filter"},
        {"LIT_FILTER_OUT", "filter-out"},
        {"LIT_XFAIL", "xfail"},
        {"LIT_XFAIL_NOT", "xfail-not"},
        {"LIT_NUM_SHARDS", "num-shards"},
        {"LIT_RUN_SHARD", "run-shard"},
        {"LIT_UNSUPPORTED", "unsupported"},
        {"LIT_UNSUPPORTED_NOT", "unsupported-not"},
    };
    StrList words = {0};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        const char *value = getenv(pairs[i][0]);
        if (value && *value)
            vec_push(arena, &words, str_format(arena, "--%s=%s", pairs[i][1], value));
    }
    return words;
}

static bool parse_words(Arena *arena, const CommandSpec *spec, Str origin, StrList words,
                        RunFlags *flags, ParsedOptions *parsed, Diag *diag)
{
    return options_expand_files(arena, &words, NULL, NULL, diag) &&
           options_parse(arena, spec, origin, words, flags, parsed, diag);
}

static void show_logs(DisplayOptions *display, ShowLevel level)
{
    display->logs = level;
    display->results = MAX_OF(display->results, level);
    display->explain = false;
}

static void show_results(DisplayOptions *display, ShowLevel level)
{
    display->results = level;
    display->logs = MIN_OF(display->logs, level);
}

static void apply_showing_flag(RunFlags *flags, Str name)
{
    DisplayOptions *display = &flags->display;
    if (str_is(name, "q") || str_is(name, "s"))
        show_results(display, SHOW_FAILED);
    else if (str_is(name, "print-result-after"))
        show_results(display, flags->print_result_after);
    else if (str_is(name, "v") || str_is(name, "a"))
        show_logs(display, str_is(name, "v") ? SHOW_FAILED : SHOW_ALL);
    else if (str_is(name, "test-output"))
        show_logs(display, flags->test_output);
    if (str_is(name, "q"))
        show_logs(display, SHOW_NONE);
}

static bool is_terminal(int fd)
{
    return isatty(fd) && !str_is(str_from(getenv("TERM")), "dumb");
}

bool run_flags_want_colour(ColourChoice choice, int fd)
{
    return choice == COLOUR_ALWAYS ||
           (choice == COLOUR_AUTO && is_terminal(fd) && str_from(getenv("NO_COLOR")).len == 0);
}

static void settle_display(RunFlags *flags, const ParsedOptions *parsed)
{
    DisplayOptions *display = &flags->display;
    if (report_takes_standard_output(&flags->report))
        display->fd = STDERR_FILENO;
    display->is_read_by_github = flags->report.github || getenv("GITHUB_ACTIONS");
    bool is_quiet = options_count(parsed, "q") > 0;
    display->colour = run_flags_want_colour(flags->colour, display->fd);
    display->progress_bar &=
        is_terminal(display->fd) && (!is_quiet || options_count(parsed, "progress-bar"));
    if (display->progress_bar)
        display->results = SHOW_FAILED;
    vec_each (option, &parsed->given) {
        Str names = str_from((*option)->names);
        apply_showing_flag(flags, str_take_until(&names, ' '));
    }
    display->terse_summary |= is_quiet && !options_count(parsed, "no-terse-summary");
    if (is_quiet && !options_count(parsed, "diagnostic-level"))
        flags->discover.diagnostics = DIAGNOSE_ERRORS;
}

static bool settle_shard(RunFlags *flags, Diag *diag)
{
    SelectOptions *select = &flags->run.select;
    Str count = flags->shard;
    if (str_is(flags->shard, "auto"))
        return scheduler_read_shard(select, &flags->report, diag);
    if (flags->shard.ptr && !(str_to_u32(str_take_until(&count, '/'), &select->shard_number) &&
                              str_to_u32(count, &select->shard_count) && select->shard_number > 0))
        return diag_fail(diag, "--shard takes N/M, counting from 1, or auto; not '%.*s'",
                         STR_ARG(flags->shard));
    if (!flags->shard.ptr && !select->shard_number != !select->shard_count)
        return diag_fail(diag, "--num-shards and --run-shard must be used together");
    return select->shard_number <= select->shard_count ||
           diag_fail(diag, "the shard must be between 1 and the number of shards, %u",
                     select->shard_count);
}

static bool settle_running(RunFlags *flags, const ParsedOptions *parsed, Diag *diag)
{
    RunOptions *run = &flags->run;
    run->shows_passing_logs = flags->display.logs == SHOW_ALL;
    run->keeps_passing_logs =
        !flags->report.failures_only &&
        (flags->report.paths[REPORT_JSON].ptr || flags->report.paths[REPORT_RESULTDB].ptr);
    run->exec.waives_requirements = run->select.filter_requires.ptr;
    if (run->max_time > 0 && run->time_box > 0)
        return diag_fail(diag, "--max-time and --time-box cannot be used together");
    if (run->rerun_pattern.ptr && run->repeat > 1)
        return diag_fail(
            diag, "--rerun-failed-serially would forgive the failures that --repeat looks for");
    flags->cache.is_repeating = run->repeat > 1;
    flags->cache.lists_used_files = flags->watch;
    /* A test that the cache would answer for is unaffected, and a program is traced only once. */
    flags->cache.is_off |= flags->affected.is_on;
    flags->affected = (AffectedOptions){
        flags->affected.is_on, run->strict, flags->discover.diagnostics >= DIAGNOSE_NOTES,
        flags->watch,          run->exec,   flags->warm};
    if ((options_count(parsed, "timeout") && flags->discover.timeout < 0) || run->max_time < 0 ||
        run->time_box < 0 || flags->discover.slow_after < 0)
        return diag_fail(
            diag, "--timeout, --max-time, --time-box and --slow-after take no negative number");
    if (flags->update.len > 0 && !str_is(flags->update, "review"))
        return diag_fail(diag, "--update takes =review or nothing, not '%.*s'",
                         STR_ARG(flags->update));
    if (flags->update.ptr)
        flags->update_mode = flags->update.len ? UPDATE_REVIEW : UPDATE_ALL;
    flags->discover.updates_tests = flags->update_mode != UPDATE_OFF;
    return true;
}

bool run_flags_parse_lit_opts(Arena *arena, const CommandSpec *spec, RunFlags *flags,
                              ParsedOptions *parsed, Diag *diag)
{
    return parse_words(arena, spec, STR("relit: LIT_OPTS"),
                       text_split_words(arena, str_from(getenv("LIT_OPTS"))), flags, parsed, diag);
}

bool run_flags_parse(Arena *arena, const CommandSpec *spec, StrList args, RunFlags *flags,
                     ParsedOptions *parsed, Diag *diag)
{
    *flags = (RunFlags){
        DISCOVER_DEFAULTS,
        {.workers = machine_processors(),
         .repeat = 1,
         .gtest_sharding = true,
         .record_times = true},
        {.results = SHOW_ALL, .explain = true, .progress_bar = true, .fd = STDOUT_FILENO},
    };
    /* As in lit, LIT_OPTS has the last word. */
    if (!parse_words(arena, spec, STR("relit: a LIT_ variable"), flags_from_variables(arena), flags,
                     parsed, diag) ||
        !parse_words(arena, spec, STR("relit"), args, flags, parsed, diag))
        return false;
    /* `relit debug` reads LIT_OPTS by itself. */
    flags->run.debug_command = debug_hint(arena, &flags->discover);
    if (!run_flags_parse_lit_opts(arena, spec, flags, parsed, diag))
        return false;
    if (parsed->help || parsed->version)
        return true;
    settle_display(flags, parsed);
    return settle_running(flags, parsed, diag) && settle_shard(flags, diag) &&
           discover_flags_finish(arena, parsed->operands, &flags->discover, diag);
}
