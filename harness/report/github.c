/* GitHub Actions' workflow commands, which put each failure beside its line in a pull request. */
#include "harness/report/report.h"

#include "base/path.h"
#include "base/text.h"

enum { MAX_MESSAGE_BYTES = 8192 };

static void add_encoded(Buf *out, Str text, const char *specials)
{
    Str visible = text_visible(out->arena, text);
    for (size_t i = 0; i < visible.len; i++)
        if (char_is_in(visible.ptr[i], specials))
            buf_printf(out, "%%%02X", visible.ptr[i]);
        else
            buf_add_byte(out, visible.ptr[i]);
}

static void add_annotation(Buf *out, Str workspace, const Result *result)
{
    const Explanation *explanation = result->explanation;
    bool has_place = explanation && explanation->file.len > 0;
    Str file = has_place ? explanation->file : result->file;
    buf_add(out, STR("::error "));
    if (file.len > 0) {
        Str relative;
        buf_add(out, STR("file="));
        add_encoded(out, path_is_within(file, workspace, &relative) ? relative : file, "%\n:,");
        buf_printf(out, ",line=%zu,", has_place ? MAX_OF(explanation->line, 1) : 1);
    }
    buf_printf(out, "title=%s%%3A ", code_name(result->code));
    add_encoded(out, result->name, "%\n:,");
    buf_add(out, STR("::"));
    add_encoded(out, str_trim_right(str_tail(report_account(result), MAX_MESSAGE_BYTES)), "%\n");
    buf_add_byte(out, '\n');
}

void report_github(Buf *out, const RunOutcome *outcome)
{
    Str workspace =
        path_resolve(out->arena, path_current(out->arena), str_from(getenv("GITHUB_WORKSPACE")));
    vec_each (result, &outcome->results)
        if (code_is_failure((*result)->code))
            add_annotation(out, workspace, *result);
}
