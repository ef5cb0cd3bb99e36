#include "harness/generate/remark.h"

#include "base/text.h"
#include "harness/text/styled_text.h"

bool remark_add(Buf *remarks, Str path, size_t line, Str reason)
{
    Arena scratch = {0};
    StyledText styled = styled_new(&scratch);
    styled_add_place(&styled, path, line, 1);
    buf_add(remarks, str_trim_left(buf_str(&styled.plain)));
    text_add_one_line(remarks, styled_clip(&scratch, str_trim(reason)));
    buf_add_byte(remarks, '\n');
    arena_free(&scratch);
    return false;
}

bool remark_add_code(Buf *remarks, const Rerun *rerun)
{
    const Attempt *attempt = &rerun->attempt;
    if (worker_pool_is_stopping(rerun->worker->pool))
        return remark_add(remarks, attempt->test->file, 0, STR("interrupted"));
    Str reason = attempt->reason.len > 0 ? attempt->reason : attempt->shell.message;
    reason = str_take_line(&reason);
    return remark_add(remarks, attempt->test->file, 0,
                      str_format(&rerun->worker->arena, "the test ends as %s%s%.*s",
                                 code_name(attempt->code), reason.len > 0 ? ": " : "",
                                 STR_ARG(reason)));
}

size_t remark_original_line(Rerun *rerun, Str path, Str old_text, Str text, size_t line)
{
    Arena *arena = &rerun->round;
    const Draft *draft = trial_find(&rerun->trial, path);
    LineDiff diff = line_diff(arena, line_diff_split(arena, draft ? draft->original : old_text),
                              line_diff_split(arena, text));
    size_t original = line;
    vec_each (change, &diff.changes)
        if (change->start[1] < line)
            original = line > change->end[1] ? line - change->end[1] + change->end[0]
                                             : change->start[0] + 1;
    return original;
}

size_t remark_test_line(Rerun *rerun, size_t line)
{
    Str text = rerun->attempt.source.text;
    return remark_original_line(rerun, rerun->attempt.test->file, text, text, line);
}
