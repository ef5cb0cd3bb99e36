#include "harness/report/summary.h"

#include "base/path.h"
#include "base/text.h"
#include "harness/report/groups.h"

#include <stdio.h>

enum { SLOWEST_SHOWN = 20, HISTOGRAM_WIDTH = 40, RULE_WIDTH = 74 };

static int slowest_first(const void *a, const void *b)
{
    const Result *first = *(Result *const *)a, *second = *(Result *const *)b;
    int order = ORDER_OF(second->seconds, first->seconds);
    return order ? order : str_compare(first->name, second->name);
}

static void add_rule(Buf *out)
{
    buf_add_repeated(out, '-', RULE_WIDTH);
    buf_add_byte(out, '\n');
}

/* Test times span orders of magnitude, so each row's bounds are half those of the row above. */
static void add_histogram(Buf *out, Results by_time)
{
    const double shortest_bound = 0.001;
    double upper = shortest_bound;
    while (upper <= by_time.items[0]->seconds)
        upper *= 2;
    for (size_t at = 0; at < by_time.len; upper /= 2) {
        double lower = upper > shortest_bound * 1.5 ? upper / 2 : 0;
        size_t count = 0;
        for (; at < by_time.len && by_time.items[at]->seconds >= lower; at++)
            count++;
        size_t stars = HISTOGRAM_WIDTH * count / by_time.len;
        buf_printf(out, "[%7.3fs,%7.3fs) :: [", lower, upper);
        buf_add_repeated(out, '*', stars);
        buf_add_repeated(out, ' ', HISTOGRAM_WIDTH - stars);
        buf_printf(out, "] :: [%zu/%zu]\n", count, by_time.len);
    }
}

static void add_times(Buf *out, Results results)
{
    Results timed = {0};
    vec_each (result, &results)
        if ((*result)->seconds > 0)
            vec_push(out->arena, &timed, *result);
    if (timed.len == 0)
        return;
    vec_sort(&timed, slowest_first);
    buf_add(out, STR("Slowest Tests:\n"));
    add_rule(out);
    for (size_t i = 0; i < MIN_OF(timed.len, SLOWEST_SHOWN); i++) {
        buf_printf(out, "%.2fs: ", timed.items[i]->seconds);
        text_add_one_line(out, timed.items[i]->name);
        buf_add_byte(out, '\n');
    }
    buf_add(out, STR("\nTests Times:\n"));
    add_rule(out);
    add_histogram(out, timed);
    add_rule(out);
}

static void add_relative_path(Buf *out, Str path, Str folder)
{
    Str rest = path;
    for (; folder.len > 0 && path_is_absolute(path) && !path_is_within(path, folder, &rest);
         folder = path_folder(folder))
        buf_add(out, STR("../"));
    text_add_one_line(out, rest);
}

static void add_names(Buf *out, const DisplayOptions *options, Results results, ResultCode code,
                      size_t count)
{
    Str current = options->relative_paths ? path_current(out->arena) : (Str){0};
    buf_printf(out, "********************\n%s Tests (%zu):\n", code_label(code), count);
    vec_each (each, &results) {
        const Result *result = *each;
        if (result->code != code)
            continue;
        buf_add(out, STR("  "));
        if (options->relative_paths && result->file.len > 0)
            add_relative_path(out, result->file, current);
        else
            text_add_one_line(out, result->name);
        if (result->tally.len > 0)
            buf_printf(out, " (%.*s)", STR_ARG(result->tally));
        buf_add_byte(out, '\n');
    }
    buf_add_byte(out, '\n');
}

typedef struct {
    const char *label;
    size_t count;
} CountRow;

static void add_counts(Buf *out, const size_t counts[CODE_COUNT], size_t unaffected, size_t total,
                       ResultCode first)
{
    CountRow rows[CODE_COUNT + 1] = {{"Unaffected", first == CODE_EXCLUDED ? unaffected : 0}};
    for (ResultCode code = first; code < CODE_COUNT; code++)
        rows[code + 1] =
            (CountRow){code_label(code), counts[code] - (code == CODE_EXCLUDED ? unaffected : 0)};
    int label_width = 0, count_width = 0;
    for (const CountRow *row = rows; row < rows + COUNT_OF(rows); row++) {
        if (row->count == 0)
            continue;
        label_width = MAX_OF(label_width, (int)strlen(row->label));
        count_width = MAX_OF(count_width, snprintf(NULL, 0, "%zu", row->count));
    }
    buf_printf(out, "\nTotal Discovered Tests: %zu\n", total);
    for (const CountRow *row = rows; row < rows + COUNT_OF(rows); row++)
        if (row->count > 0)
            buf_printf(out, "  %-*s: %*zu (%.2f%%)\n", label_width, row->label, count_width,
                       row->count, (double)row->count / (double)total * 100);
}

void summary_add(Buf *out, const DisplayOptions *options, const RunOutcome *outcome,
                 bool has_run_tests)
{
    size_t counts[CODE_COUNT] = {0}, cached = 0;
    vec_each (result, &outcome->results) {
        counts[(*result)->code]++;
        cached += (*result)->cached;
    }
    if (options->time_tests)
        add_times(out, outcome->results);
    for (ResultCode code = 0; code < CODE_COUNT; code++)
        if (counts[code] > 0 && (code_is_failure(code) || options->listed[code]))
            add_names(out, options, outcome->results, code, counts[code]);
    if (!options->terse_summary)
        groups_add_summary(out, outcome->results, options->colour, has_run_tests);
    if (!options->terse_summary)
        buf_printf(out, "\nTesting Time: %.2fs\n", outcome->seconds);
    add_counts(out, counts, outcome->unaffected, outcome->results.len,
               options->terse_summary ? CODE_UNRESOLVED : 0);
    if (cached > 0 && !options->terse_summary)
        buf_printf(out, "\n%zu of the passes %s cached.\n", cached, cached == 1 ? "was" : "were");
    if (outcome->hook_summary.len > 0 && !options->terse_summary)
        buf_printf(out, "\n%.*s", STR_ARG(outcome->hook_summary));
}
