/* The Test Anything Protocol, version 13. */
#include "harness/report/report.h"

#include "base/text.h"

/* An unescaped "# TODO" in a name would excuse its failure. */
static void add_description(Buf *out, Arena *scratch, Str text)
{
    Buf line = buf_new(scratch);
    text_add_one_line(&line, text);
    Str escaped = str_replace(scratch, buf_str(&line), STR("\\"), STR("\\\\"));
    buf_add(out, str_replace(scratch, escaped, STR("#"), STR("\\#")));
}

static void add_comments(Buf *out, Str lines)
{
    while (lines.len > 0) {
        buf_add(out, STR("# "));
        text_add_visible(out, str_take_line(&lines));
        buf_add_byte(out, '\n');
    }
}

static void add_point(Buf *out, Arena *scratch, size_t number, const Result *result)
{
    bool is_ok = !code_is_failure(result->code) && result->code != CODE_XFAIL;
    buf_printf(out, "%s %zu - ", is_ok ? "ok" : "not ok", number);
    add_description(out, scratch, result->name);
    if (result->code == CODE_XFAIL)
        buf_add(out, STR(" # TODO expected to fail"));
    if (!code_was_run(result->code)) {
        buf_add(out, STR(" # SKIP "));
        add_description(out, scratch, report_headline(result));
    }
    buf_add_byte(out, '\n');
    if (code_is_failure(result->code)) {
        buf_printf(out, "# %s\n", code_name(result->code));
        add_comments(out, report_account(result));
    } else if (result->code == CODE_FLAKYPASS) {
        buf_printf(out, "# passed at attempt %u\n", result->attempts);
    } else if (result->cached) {
        buf_add(out, STR("# cached\n"));
    }
    add_comments(out, result->remarks);
}

void report_tap(ReportOutput *output, const RunOutcome *outcome)
{
    Buf *out = &output->text;
    buf_printf(out, "TAP version 13\n1..%zu\n", outcome->results.len);
    Arena scratch = {0};
    for (size_t i = 0; i < outcome->results.len; i++) {
        add_point(out, &scratch, i + 1, outcome->results.items[i]);
        report_output_advance(output, outcome->results.items[i]);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    if (outcome->unfinished > 0)
        buf_printf(out, "Bail out! The run stopped with %zu tests unfinished.\n",
                   outcome->unfinished);
}
