#include "harness/cli/report_paths.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "harness/cli/output_flags.h"
#include "harness/script/script.h"

#include <unistd.h>

enum { HEAD_BYTES = 512 };

static const char source_endings[] = ".c .cc .cfg .cpp .h .ll .mir .mlir .py .s .sh .td .test";

typedef enum {
    HOLDS_NOTHING,
    HOLDS_SHARD, /* The JSON report of one. */
    HOLDS_JSON_REPORT,
    HOLDS_REPORT, /* In another format. */
    HOLDS_TEST_OR_PROGRAM,
    HOLDS_OTHER,
} Contents;

static Contents classify(Str path, Str text)
{
    static const struct {
        const char *start, *sign;
        Contents contents;
    } reports[] = {
        {"{", "\"plan\"", HOLDS_SHARD},
        {"{", "\"__version__\"", HOLDS_JSON_REPORT},
        {"{", "\"traceEvents\"", HOLDS_REPORT},
        {"{", "\"relit lint\"", HOLDS_REPORT},
        {"<?xml", "<testsuites", HOLDS_REPORT},
        {"TAP version ", "", HOLDS_REPORT},
        {"<!DOCTYPE html>", "<title>relit: ", HOLDS_REPORT},
    };
    Str head = str_head(text, HEAD_BYTES);
    for (size_t i = 0; i < COUNT_OF(reports); i++)
        if (str_starts_with(head, str_from(reports[i].start)) &&
            str_contains(head, str_from(reports[i].sign)) &&
            (reports[i].contents != HOLDS_SHARD || str_contains(head, STR("\"relit\""))))
            return reports[i].contents;
    if (text.len == 0)
        return HOLDS_NOTHING;
    return str_starts_with(text, STR("\177ELF")) || str_starts_with(text, STR("#!")) ||
                   text_is_among(path_extension(path), source_endings) ||
                   str_contains(text, STR("RUN:")) || script_find_wide_encoding(text)
               ? HOLDS_TEST_OR_PROGRAM
               : HOLDS_OTHER;
}

/* Of the file that a report would replace. A device, or a stream by its name, is written in place.
 */
static Contents find_contents(const ReportOptions *options, Str path)
{
    struct stat info;
    if (!path.ptr || options->unique_names || str_is(path, "-") ||
        str_starts_with(path, STR("/dev/std")) || str_starts_with(path, STR("/dev/fd/")) ||
        str_starts_with(path, STR("/proc/")) || file_stat(path, &info) != 0 ||
        !S_ISREG(info.st_mode))
        return HOLDS_NOTHING;
    Arena scratch = {0};
    FileView view = {0};
    file_view_input(&scratch, path, &view);
    Contents contents = classify(path, view.text);
    file_view_release(&view);
    arena_free(&scratch);
    return contents;
}

/* Whether the path holds a report that was more likely meant as an input of `relit merge`. */
static bool holds_merge_input(const ReportOptions *options, size_t format)
{
    Contents contents = find_contents(options, options->paths[format]);
    return contents == HOLDS_SHARD ||
           (contents == HOLDS_JSON_REPORT && format != REPORT_JSON && format != REPORT_RESULTDB);
}

/* A link, or a file that others may not read, is only emptied, so that the next report is one too.
 */
static void remove_report(Str path)
{
    struct stat info;
    if (lstat(path.ptr, &info) != 0 || !S_ISREG(info.st_mode) || !(info.st_mode & S_IROTH) ||
        unlink(path.ptr) != 0)
        file_replace(path, STR(""));
}

static void remove_earlier_reports(const ReportOptions *options, ReportSource source,
                                   StrList inputs)
{
    Arena scratch = {0};
    for (size_t format = 0; format < REPORT_COUNT; format++) {
        Str path = options->paths[format];
        Contents contents = find_contents(options, path);
        bool is_spared = contents == HOLDS_NOTHING || contents > HOLDS_REPORT ||
                         (source == REPORTS_FROM_MERGE && holds_merge_input(options, format));
        vec_each (input, &inputs)
            is_spared = is_spared || file_output_replaces(path, *input);
        if (!is_spared)
            remove_report(str_copy(&scratch, path));
    }
    arena_free(&scratch);
}

static bool refuse(Diag *diag, Str path, const char *what)
{
    return diag_fail(diag, "the report would replace '%.*s', which is %s; was its name left out?",
                     STR_ARG(path), what);
}

bool report_paths_prepare(const ReportOptions *options, ReportSource source, StrList inputs,
                          Diag *diag)
{
    remove_earlier_reports(options, source, inputs);
    for (size_t format = 0; format < REPORT_COUNT; format++) {
        Str path = options->paths[format];
        Contents contents = find_contents(options, path);
        if (contents == HOLDS_TEST_OR_PROGRAM)
            return refuse(diag, path, "a test or a program");
        if (source == REPORTS_FROM_MERGE && holds_merge_input(options, format))
            return refuse(diag, path, "a report to merge");
        vec_each (input, &inputs)
            if (contents != HOLDS_NOTHING && !diag_check_output(diag, path, *input))
                return false;
    }
    return report_check_paths(options, diag);
}

void report_paths_clear_named(ReportSource source, StrList given)
{
    Arena scratch = {0};
    const CommandSpec spec = {.style = STYLE_GNU,
                              .groups = (const OptionGroup[]){{"", report_flags}, {0}}};
    ReportOptions options = {0};
    StrList operands = {0}; /* Any of them may be an input. */
    Diag ignored = diag_new(&scratch);
    StrList args = {0};
    strlist_append(&scratch, &args, given);
    if (source == REPORTS_FROM_TESTS)
        strlist_append(&scratch, &args, text_split_words(&scratch, str_from(getenv("LIT_OPTS"))));
    options_expand_files(&scratch, &args, NULL, NULL, &ignored);
    for (size_t i = 0; i < args.len; i++) {
        size_t length = 1;
        ParsedOptions parsed = {0};
        while (length <= MIN_OF(2, args.len - i) &&
               !options_parse(&scratch, &spec, STR(""), (StrList){&args.items[i], length}, &options,
                              &parsed, &ignored))
            length++;
        i += length == 2 && i + 1 < args.len;
        strlist_append(&scratch, &operands, length == 1 ? parsed.operands : (StrList){0});
    }
    remove_earlier_reports(&options, source, operands);
    arena_free(&scratch);
}

static bool has_test_suffix(const Catalog *catalog, const Suite *suite, Str path)
{
    vec_each (config, &catalog->configs)
        vec_each (suffix, &(*config)->suffixes)
            if ((*config)->suite == suite && suffix->len > 0 && str_ends_with(path, *suffix))
                return true;
    return false;
}

static bool belongs_to_suites(Arena *arena, Session *session, Str path)
{
    const Catalog *catalog = &session->catalog;
    Str real = path_real(arena, path), inside;
    vec_each (file, &catalog->config_files)
        if (file_output_replaces(path, *file))
            return true;
    vec_each (test, &catalog->tests)
        if (str_eq(path_name((*test)->file), path_name(path)) &&
            file_output_replaces(path, (*test)->file))
            return true;
    vec_each (suite, &catalog->suites)
        if (path_is_within(real, path_real(arena, (*suite)->source_root), &inside) &&
            (has_test_suffix(catalog, *suite, real) || str_contains(inside, STR("Inputs/"))))
            return true;
    return tests_by_file_find(&session->tests_by_file, real).len > 0;
}

bool report_paths_spare_suites(const ReportOptions *options, Session *session, Diag *diag)
{
    for (size_t format = 0; format < REPORT_COUNT; format++) {
        Str path = options->paths[format];
        if (find_contents(options, path) == HOLDS_OTHER &&
            belongs_to_suites(diag->text.arena, session, path))
            return refuse(diag, path, "part of the tests");
    }
    return true;
}
