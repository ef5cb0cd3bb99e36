/* relit merge: joins the JSON reports of a run's shards, and vouches that none is missing. */
#include "harness/cli/commands.h"

#include "base/file.h"
#include "harness/cli/output_flags.h"
#include "harness/cli/report_paths.h"
#include "harness/report/json.h"

#include <unistd.h>

enum { MAX_MISSING_NAMED = 20 };

typedef struct {
    ReportOptions report;
    DisplayOptions display;
} MergeFlags;

typedef struct {
    Arena *arena;
    Diag *diag;
    RunOutcome whole;
    Str first_file;
    Shard first_shard;
    IdMap files; /* By shard number, or for a run without shards by a hash of its report. */
    size_t shards;
} Merger;

static bool check_belongs(Merger *m, const Str *file, Shard shard, uint64_t hash)
{
    Source source = {*file};
    if (!m->first_file.ptr) {
        m->first_file = *file;
        m->first_shard = shard;
    }
    if (shard.count != m->first_shard.count)
        return diag_error(m->diag, &source, (Str){0},
                          "this is from a run in %u shard(s), and '%.*s' from one in %u",
                          shard.count, STR_ARG(m->first_file), m->first_shard.count);
    if (!str_eq(shard.plan, m->first_shard.plan))
        return diag_error(m->diag, &source, (Str){0},
                          "this shard and '%.*s' had different tests, test contents, filters or "
                          "timings, so some tests may not have run",
                          STR_ARG(m->first_file));
    IdEntry *entry = idmap_insert(m->arena, &m->files, shard.count ? shard.number : hash, NULL);
    const Str *earlier = entry->value;
    entry->value = (void *)file;
    m->shards += shard.count > 0;
    if (earlier && shard.count == 0)
        return diag_error(m->diag, &source, (Str){0}, "this report was already read from '%.*s'",
                          STR_ARG(*earlier));
    return !earlier ||
           diag_error(m->diag, &source, (Str){0}, "shard %u was already read from '%.*s'",
                      shard.number, STR_ARG(*earlier));
}

static bool add_report(Merger *m, const Str *file)
{
    Arena text_arena = {0};
    Source source = {*file};
    RunOutcome part = {0};
    int error = file_read_input(&text_arena, *file, &source.text);
    bool ok = error ? diag_error(m->diag, &source, (Str){0}, "cannot read the report: %s",
                                 file_error(error))
                    : json_report_read(m->arena, &source, &part, m->diag);
    uint64_t hash = str_hash(source.text);
    arena_free(&text_arena);
    if (!ok || !check_belongs(m, file, part.shard, hash))
        return false;
    if (part.partial.len > 0) {
        diag_error(m->diag, &(Source){*file}, (Str){0}, "under %.*s, this run left tests out",
                   STR_ARG(part.partial));
        m->whole.partial = part.partial;
        if (part.shard.count > 0)
            return false;
    }
    if (part.unfinished > 0)
        diag_error(m->diag, &(Source){*file}, (Str){0},
                   "this run stopped with %zu test(s) unfinished", part.unfinished);
    RunOutcome *whole = &m->whole;
    vec_each (result, &part.results) {
        (*result)->worker += whole->workers;
        vec_push(m->arena, &whole->results, *result);
    }
    whole->workers += part.workers;
    whole->unfinished += part.unfinished;
    whole->seconds = MAX_OF(whole->seconds, part.seconds);
    if (whole->started_epoch == 0 || part.started_epoch < whole->started_epoch)
        whole->started_epoch = part.started_epoch;
    return true;
}

static bool check_complete(const Merger *m)
{
    uint32_t count = m->first_shard.count;
    Buf numbers = buf_new(m->arena);
    size_t missing = count - m->shards;
    for (uint32_t number = 1, named = 0; named < MIN_OF(missing, MAX_MISSING_NAMED); number++)
        if (!idmap_find(&m->files, number))
            buf_printf(&numbers, "%s%u", named++ ? ", " : "", number);
    return missing == 0 ||
           diag_fail(m->diag, "missing shard%s %s%s of %u", missing > 1 ? "s" : "",
                     buf_str(&numbers).ptr, missing > MAX_MISSING_NAMED ? " and more" : "", count);
}

static int merge_files(Arena *arena, MergeFlags *flags, StrList files, Diag *diag)
{
    Merger m = {arena, diag};
    if (files.len == 0)
        diag_fail(diag, "name the JSON reports to merge; see 'relit merge --help'");
    if (files.len == 0 || !report_paths_prepare(&flags->report, REPORTS_FROM_MERGE, files, diag))
        return EXIT_TROUBLE;
    vec_each (file, &files)
        if (!add_report(&m, file))
            return EXIT_TROUBLE;
    /* With a shard missing nothing is written, as the reports would look whole. */
    if (!check_complete(&m))
        return EXIT_TROUBLE;
    results_sort(&m.whole.results);
    flags->display.fd =
        report_takes_standard_output(&flags->report) ? STDERR_FILENO : STDOUT_FILENO;
    flags->display.is_read_by_github = flags->report.github || getenv("GITHUB_ACTIONS");
    Display display = display_new(&flags->display);
    event_send(
        report_listeners(arena, &flags->report, &display),
        (RunEvent){ON_RUN_FINISHED, .outcome = &m.whole, .own_outcome = &m.whole, .diag = diag});
    display_close(&display);
    if (diag->errors > 0)
        return EXIT_TROUBLE;
    return results_count_failures(m.whole.results) ? EXIT_TESTS_FAILED : 0;
}

static int merge(Arena *arena, StrList args)
{
    MergeFlags flags = {0};
    ParsedOptions parsed = {0};
    int status;
    if (!options_parse_main(arena, &merge_command, args, &flags, &parsed, &status)) {
        if (status != 0)
            report_paths_clear_named(REPORTS_FROM_MERGE, args);
        return status;
    }
    Diag diag = diag_new(arena);
    status = merge_files(arena, &flags, parsed.operands, &diag);
    diag_flush(&diag);
    return status;
}

static const OptionGroup groups[] = {
    {"Reports", report_flags, offsetof(MergeFlags, report)},
    {"Summary", summary_flags, offsetof(MergeFlags, display)},
    {0},
};

const CommandSpec merge_command = {
    "relit merge",
    "FILE...",
    "Join the JSON reports of shards into any report.",
    "The exit status is 0 if no test failed, 1 if one did, and 2 if a shard is missing, "
    "unfinished, cut down, given twice or from another run.",
    STYLE_GNU,
    groups,
    merge,
};
