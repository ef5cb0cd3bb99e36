/* One page that needs no other file. Tests' text only ever enters it through markup.h, and never
 * the script or the style sheet. */
#include "base/embed.h"
#include "harness/report/html_failures.h"
#include "harness/report/markup.h"
#include "harness/report/report.h"

#include <time.h>

EMBED_FILE(html_style, "harness/report/html.css")
EMBED_FILE(html_script, "harness/report/html.js")

enum { SLOWEST_TESTS = 10 };

static const char *tone(ResultCode code)
{
    return code_is_failure(code) ? "bad" : code == CODE_PASS ? "good" : "odd";
}

static void add_seconds(Buf *out, double seconds)
{
    if (seconds < 1)
        buf_printf(out, "%.1f ms", seconds * 1000);
    else
        buf_printf(out, "%.2f s", seconds);
}

static double percentage(double part, double whole)
{
    return whole > 0 && part > 0 ? 100 * MIN_OF(part / whole, 1) : 0;
}

static Str verdict(Arena *arena, const RunOutcome *outcome)
{
    size_t failed = 0, run = 0;
    vec_each (result, &outcome->results) {
        failed += code_is_failure((*result)->code);
        run += code_was_run((*result)->code);
    }
    Str tests = str_format(arena, "%zu test%s", run, run == 1 ? "" : "s");
    Str text = failed ? str_format(arena, "%zu of %s failed", failed, tests.ptr)
                      : str_format(arena, "%s run, none failed", tests.ptr);
    return outcome->unfinished
               ? str_format(arena, "%s; %zu did not finish", text.ptr, outcome->unfinished)
               : text;
}

static void add_heading(Buf *out, const RunOutcome *outcome)
{
    Str title = verdict(out->arena, outcome);
    buf_printf(out,
               "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
               "<meta name=\"viewport\" content=\"width=device-width\">\n"
               "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
               "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
               "<title>relit: %s</title>\n<style>\n%s</style>\n<h1>%s</h1>\n<p>",
               title.ptr, html_style().ptr, title.ptr);
    time_t started = (time_t)outcome->started_epoch;
    struct tm parts;
    char date[64];
    if (started > 0 && gmtime_r(&started, &parts) && strftime(date, sizeof date, "%F %T", &parts))
        buf_printf(out, "%s UTC &middot; ", date);
    add_seconds(out, outcome->seconds);
    buf_printf(out, " &middot; %u worker%s", outcome->workers, outcome->workers == 1 ? "" : "s");
    if (outcome->shard.count > 0)
        buf_printf(out, " &middot; shard %u of %u", outcome->shard.number, outcome->shard.count);
    buf_add(out, STR("</p>\n"));
}

static void add_filter(Buf *out, const RunOutcome *outcome)
{
    size_t counts[CODE_COUNT] = {0};
    vec_each (result, &outcome->results)
        counts[(*result)->code]++;
    buf_add(out, STR("<form name=\"filter\"><input type=\"search\" name=\"words\" "
                     "placeholder=\"Filter by name or cause\" aria-label=\"Filter\">\n"));
    for (ResultCode code = CODE_COUNT; code-- > 0;)
        if (counts[code] > 0)
            buf_printf(out,
                       "<label class=\"%s\"><input type=\"checkbox\" name=\"code\" value=\"%s\" "
                       "checked> %s: %zu</label>\n",
                       tone(code), code_name(code), code_label(code), counts[code]);
    buf_add(out, STR("</form>\n"));
}

/* Leaves the row open for more cells. */
static void add_row(Buf *out, const Result *result)
{
    const char *code = code_name(result->code);
    buf_printf(out, "<tr data-code=\"%s\"><td class=\"code %s\">%s", code, tone(result->code),
               code);
    markup_add_element(out, "<td class=\"name\">", result->name, "<td class=\"time\">");
    if (result->cached)
        buf_add(out, STR("cached"));
    else if (code_was_run(result->code))
        add_seconds(out, result->seconds);
}

typedef struct {
    const Result *result;
    size_t index; /* In the outcome. */
} Timed;
typedef VEC(Timed) Timeds;

static int slowest_first(const void *a, const void *b)
{
    const Timed *first = a, *second = b;
    int order = ORDER_OF(second->result->seconds, first->result->seconds);
    return order ? order : ORDER_OF(first->index, second->index);
}

static int by_worker(const void *a, const void *b)
{
    const Timed *first = a, *second = b;
    int order = ORDER_OF(first->result->worker, second->result->worker);
    return order ? order : ORDER_OF(first->index, second->index);
}

static void add_slowest(Buf *out, Timeds timed)
{
    vec_sort(&timed, slowest_first);
    buf_add(out, STR("<h2>Slowest tests</h2>\n<table id=\"slowest\">\n"));
    for (size_t i = 0; i < MIN_OF(timed.len, SLOWEST_TESTS); i++) {
        const Result *result = timed.items[i].result;
        add_row(out, result);
        buf_printf(out, "<td class=\"share %s\"><div style=\"width:%.1f%%\"></div>\n",
                   tone(result->code), percentage(result->seconds, timed.items[0].result->seconds));
    }
    buf_add(out, STR("</table>\n"));
}

static void add_bar(Buf *out, const Timed *timed, double span)
{
    const Result *result = timed->result;
    buf_printf(out, "<a class=\"%s\" data-code=\"%s\" style=\"left:%.3f%%;width:%.3f%%\"",
               tone(result->code), code_name(result->code), percentage(result->started, span),
               percentage(result->seconds, span));
    if (code_is_failure(result->code))
        buf_printf(out, " href=\"#t%zu\"", timed->index);
    buf_add(out, STR(" title=\""));
    markup_add_attribute(out, result->name);
    buf_add(out, STR("\"></a>\n"));
}

static void add_timeline(Buf *out, Timeds timed)
{
    double span = 0;
    vec_each (each, &timed)
        span = MAX_OF(span, each->result->started + each->result->seconds);
    vec_sort(&timed, by_worker);
    buf_add(out, STR("<h2>Timeline</h2>\n<div class=\"lanes\">\n"));
    for (size_t i = 0; i < timed.len;) {
        uint32_t worker = timed.items[i].result->worker;
        buf_printf(out, "<div>worker %u</div><div class=\"lane\">\n", worker + 1);
        for (; i < timed.len && timed.items[i].result->worker == worker; i++)
            add_bar(out, &timed.items[i], span);
        buf_add(out, STR("</div>\n"));
    }
    buf_add(out, STR("<div></div><div class=\"axis\"><span>0</span><span>"));
    add_seconds(out, span);
    buf_add(out, STR("</span></div></div>\n"));
}

void report_html(Buf *out, const RunOutcome *outcome)
{
    Timeds timed = {0};
    for (size_t i = 0; i < outcome->results.len; i++)
        if (code_was_run(outcome->results.items[i]->code))
            vec_push(out->arena, &timed, (Timed){outcome->results.items[i], i});
    add_heading(out, outcome);
    add_filter(out, outcome);
    html_add_failures(out, outcome->results);
    if (timed.len > 0) {
        add_timeline(out, timed);
        add_slowest(out, timed);
    }
    buf_add(out, STR("<details><summary><h2>All tests</h2></summary>\n<table id=\"all\">\n"));
    vec_each (result, &outcome->results) {
        add_row(out, *result);
        buf_add_byte(out, '\n');
    }
    buf_printf(out, "</table></details>\n<script>\n%s</script>\n</html>\n", html_script().ptr);
}
