/* GitHub Actions' workflow commands, which put each failure beside its line in a pull request. */
#include "harness/report/report.h"

#include "harness/text/github_annotation.h"

enum { MAX_MESSAGE_BYTES = 8192 };

static GithubAnnotation annotation_of(Arena *arena, const Result *result)
{
    const Explanation *explanation = result->explanation;
    bool has_place = explanation && explanation->file.len > 0;
    return (GithubAnnotation){
        .file = has_place ? explanation->file : result->file,
        .line = has_place ? explanation->line : 0,
        .title = str_format(arena, "%s: %.*s", code_name(result->code), STR_ARG(result->name)),
        .message = str_tail(report_account(result), MAX_MESSAGE_BYTES),
    };
}

void report_github(Buf *out, const RunOutcome *outcome)
{
    Str workspace = github_workspace(out->arena);
    vec_each (result, &outcome->results)
        if (code_is_failure((*result)->code))
            github_add_annotation(out, workspace, annotation_of(out->arena, *result));
}
