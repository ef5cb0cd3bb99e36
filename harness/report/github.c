/* GitHub Actions' workflow commands, which put each failure beside its line in a pull request. */
#include "harness/report/report.h"

#include "base/text.h"
#include "harness/text/github_annotation.h"

/* A log ends with what went wrong, and an explanation starts with it. */
static Str message_of(Arena *arena, const Result *result)
{
    if (!result->explanation)
        return str_tail(text_visible(arena, str_tail(result->log, GITHUB_MAX_MESSAGE_BYTES)),
                        GITHUB_MAX_MESSAGE_BYTES);
    Str headline = result->explanation->headline, account = result->explanation->plain;
    return str_contains(str_take_line(&(Str){account.ptr, account.len}), headline)
               ? account
               : str_format(arena, "%.*s\n%.*s", STR_ARG(headline), STR_ARG(account));
}

static GithubAnnotation annotation_of(Arena *arena, const Result *result)
{
    const Explanation *explanation = result->explanation;
    bool has_place = explanation && explanation->file.len > 0;
    return (GithubAnnotation){
        .file = has_place ? explanation->file : result->file,
        .line = has_place ? explanation->line : 0,
        .title = str_format(arena, "%s: %.*s", code_name(result->code), STR_ARG(result->name)),
        .message = message_of(arena, result),
    };
}

void report_github(ReportOutput *output, const RunOutcome *outcome)
{
    Buf *out = &output->text;
    Str workspace = github_workspace(out->arena);
    Arena scratch = {0};
    vec_each (result, &outcome->results) {
        if (code_is_failure((*result)->code))
            github_add_annotation(out, workspace, annotation_of(&scratch, *result));
        report_output_advance(output, *result);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
}
