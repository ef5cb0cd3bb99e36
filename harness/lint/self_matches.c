/* A tool that quotes its input, as in a diagnostic, quotes the directives in it too. A pattern that
 * matches there holds whatever else the tool prints. */
#include "harness/check/blanks.h"
#include "harness/check/scan.h"
#include "harness/lint/passed_checks.h"

typedef struct {
    Arena *arena;
    Arena scratch;
    StrMap written; /* Every directive of the test, with single blanks. */
} Finder;

static bool matches_echo(void *context, const PassedCheck *call, const HeldDirective *held,
                         Fault *fault)
{
    Finder *f = context;
    Str match = held->last_match;
    /* A test that expects a RUN line in its output means to see its own text. */
    if (match.len == 0 || str_contains(held->written, STR("RUN:")))
        return false;
    arena_reset(&f->scratch);
    Str line = passed_check_lines(call, str_head(match, 1));
    CheckScanner *scanner = check_scan(&f->scratch, line, &call->result->file->options);
    CheckHead head;
    if (!check_scan_next(scanner, &head) || head.type != HEAD_DIRECTIVE)
        return false;
    Str echo = str_trim_right(str_between(head.prefix.ptr, str_end(line)));
    /* A leading wildcard takes in the code before the comment, so then the end decides. */
    bool is_inside = match.ptr >= echo.ptr || (held->directive->pieces[0].kind != PIECE_LITERAL &&
                                               !str_ends_with(held->directive->text, STR("}}")) &&
                                               str_end(match) > head.rest.ptr);
    if (!is_inside || !strmap_find(&f->written, blanks_rewrite(&f->scratch, echo, false)))
        return false;
    fault->rule = RULE_MATCHES_ITSELF;
    fault->problem = STR("this matched the text of a directive, which the tool only repeats");
    fault->fix =
        STR("put the directive on a line of its own, or begin the pattern with what only the "
            "real output has, such as :[[#@LINE]]:");
    return true;
}

void lint_self_matches(PassedChecks *checks)
{
    Finder f = {checks->arena};
    vec_each (call, &checks->calls)
        vec_each (held, &call->directives)
            strmap_insert(f.arena, &f.written, blanks_rewrite(f.arena, held->written, false), NULL);
    passed_checks_apply(checks, matches_echo, &f);
    arena_free(&f.scratch);
}
