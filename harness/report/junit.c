/* JUnit XML, with lit's names for suites and classes, and Maven Surefire's element for flaky
 * passes. */
#include "harness/report/report.h"

#include "base/path.h"
#include "harness/report/markup.h"

static void add_attribute(Buf *out, const char *name, Str value)
{
    buf_printf(out, " %s=\"", name);
    markup_add_attribute(out, value);
    buf_add_byte(out, '"');
}

static void add_element(Buf *out, const char *name, Str text)
{
    buf_printf(out, "<%s>", name);
    markup_add_text(out, text);
    buf_printf(out, "</%s>", name);
}

static void add_failure(Buf *out, const Result *result)
{
    buf_add(out, STR("<failure"));
    add_attribute(out, "type", str_from(code_name(result->code)));
    add_attribute(out, "message", report_headline(result));
    buf_add_byte(out, '>');
    markup_add_text(out, result->log);
    buf_add(out, STR("</failure>"));
}

static void add_details(Buf *out, const Result *result)
{
    if (code_is_failure(result->code)) {
        add_failure(out, result);
    } else if (!code_was_run(result->code)) {
        buf_add(out, STR("<skipped"));
        add_attribute(out, "message", report_headline(result));
        buf_add(out, STR("/>"));
    } else if (result->code == CODE_FLAKYPASS) {
        buf_printf(out, "<flakyFailure type=\"FAIL\" message=\"passed at attempt %u\">",
                   result->attempts);
        add_element(out, "stackTrace", result->failed_log);
        buf_add(out, STR("</flakyFailure>"));
    } else if (result->cached) {
        buf_add(out, STR("<properties><property name=\"cached\" value=\"true\"/></properties>"));
    }
    if (result->remarks.len > 0)
        add_element(out, "system-err", result->remarks);
}

static void add_case(Buf *out, Arena *scratch, Str suite, const Result *result)
{
    Str folder = str_contains(result->path, STR("/"))
                     ? str_replace(scratch, path_folder(result->path), STR("."), STR("_"))
                     : suite;
    buf_add(out, STR("<testcase"));
    add_attribute(out, "classname",
                  str_format(scratch, "%.*s.%.*s", STR_ARG(suite), STR_ARG(folder)));
    add_attribute(out, "name", path_name(result->path));
    buf_printf(out, " time=\"%.2f\"", result->seconds);
    Buf details = buf_new(scratch);
    add_details(&details, result);
    if (details.len == 0) {
        buf_add(out, STR("/>\n"));
        return;
    }
    buf_add(out, STR(">\n  "));
    buf_add(out, buf_str(&details));
    buf_add(out, STR("\n</testcase>\n"));
}

static void add_suite(ReportOutput *output, Results results)
{
    Buf *out = &output->text;
    size_t skipped = 0;
    double seconds = 0;
    vec_each (result, &results) {
        skipped += !code_was_run((*result)->code);
        seconds += (*result)->seconds;
    }
    Str name = str_replace(out->arena, results.items[0]->suite, STR("."), STR("-"));
    buf_add(out, STR("<testsuite"));
    add_attribute(out, "name", name);
    buf_printf(out, " tests=\"%zu\" failures=\"%zu\" skipped=\"%zu\" time=\"%.2f\">\n", results.len,
               results_count_failures(results), skipped, seconds);
    Arena scratch = {0};
    vec_each (result, &results) {
        add_case(out, &scratch, name, *result);
        report_output_advance(output, *result);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    buf_add(out, STR("</testsuite>\n"));
}

void report_junit(ReportOutput *output, const RunOutcome *outcome)
{
    Buf *out = &output->text;
    buf_printf(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites time=\"%.2f\">\n",
               outcome->seconds);
    Results all = outcome->results;
    for (size_t first = 0, end = 0; first < all.len; first = end) {
        while (end < all.len && str_eq(all.items[end]->suite, all.items[first]->suite))
            end++;
        add_suite(output, (Results){all.items + first, end - first});
    }
    buf_add(out, STR("</testsuites>\n"));
}
