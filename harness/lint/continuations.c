/* A RUN line goes on only if it ends in a backslash and its other half has RUN: too. Otherwise that
 * half is a comment or a command of its own, and so is any FileCheck in it. */
#include "harness/lint/inert_lines.h"
#include "harness/lint/linter.h"
#include "harness/lint/spelling.h"

static bool starts_with_flag(Str text)
{
    bool has_dash = str_consume(&text, STR("-"));
    str_consume(&text, STR("-"));
    return has_dash && text.len > 0 && char_is_alpha(text.ptr[0]);
}

static bool starts_with_operator(Str text)
{
    if (str_consume(&text, STR("|")) || str_consume(&text, STR("&&"))) {
        /* Not a rule or a row of a table. */
        text = str_trim_left(text);
        return text.len > 0 && (char_is_alpha(text.ptr[0]) || text.ptr[0] == '%') &&
               !str_ends_with(text, STR("|"));
    }
    return str_starts_with(text, STR("2>")) ||
           (text.len > 0 && char_is_in(text.ptr[0], "<>") && text_has_run_syntax(text));
}

/* Each word is a flag, or follows one as its value. */
static bool is_all_flags(Str text)
{
    for (bool may_be_value = false; text.len > 0; text = str_trim_left(text)) {
        Str word = str_take_until(&text, ' ');
        if (!starts_with_flag(word) && !may_be_value && !str_is(word, "\\"))
            return false;
        may_be_value = str_starts_with(word, STR("--")) && !str_contains(word, STR("="));
    }
    return true;
}

/* Whether no command and no remark would begin like this. */
static bool is_second_half(Str text)
{
    return starts_with_operator(text) ||
           (starts_with_flag(text) &&
            (is_all_flags(text) || (text_has_run_syntax(text) && !spelling_is_prose(text))));
}

static bool calls_filecheck(Str text)
{
    return str_starts_with(text, STR("FileCheck ")) && text_has_run_syntax(text);
}

static void report(Linter *linter, Str at, const char *problem, const char *fix, Repair repair)
{
    faults_add(&linter->faults, (Fault){RULE_LOST_CONTINUATION, &linter->outline.source, at,
                                        str_from(problem), str_from(fix), repair});
}

static Str end_of(Str text)
{
    return (Str){str_end(str_trim_right(text)), 0};
}

static void check_comment(Linter *linter, const InertLine *line)
{
    Str leader = keyword_line_leader(&linter->outline.source, line->above);
    Str after_leader = str_trim_left(line->text);
    if (!str_consume(&after_leader, leader))
        return;
    Str text = str_trim(after_leader), keyword = leader.len > 0 ? STR(" RUN: ") : STR("RUN: ");
    bool is_open = keyword_line_is_open(line->above);
    bool ends_in_pipe = str_ends_with(str_trim_right(line->above->rest), STR("|"));
    /* "RUN-TODO:" and its kin switch a line off, and a slip for RUN: has its own rule. */
    Opening opening = spelling_opening(line->text);
    if (text.len == 0 || opening.has_colon || faults_has_place(&linter->faults, opening.word))
        return;
    /* The blanks stay, less those that the keyword takes. */
    Str indent = str_head(str_between(after_leader.ptr, text.ptr), keyword.len);
    if (is_open &&
        (is_second_half(text) || (text_has_run_syntax(text) && !spelling_is_prose(text)))) {
        report(linter, text,
               "the backslash above passes over this line, and joins the next RUN line",
               "begin this line with 'RUN:'", (Repair){indent, keyword});
    } else if (!is_open && (is_second_half(text) || ends_in_pipe)) {
        Str end = end_of(line->above->rest);
        report(linter, text, "this half of the RUN line above is a comment, so it never runs",
               "end the line above with '\\', and begin this one with 'RUN:'",
               (Repair){str_between(end.ptr, str_end(indent)),
                        str_format(linter->arena, " \\%.*s%.*s",
                                   STR_ARG(str_between(end.ptr, indent.ptr)), STR_ARG(keyword))});
    } else if (!is_open && calls_filecheck(text)) {
        report(linter, text, "this FileCheck is in a comment, so it never runs",
               "make it a RUN line, or a part of the one above", (Repair){0});
    }
}

static void check_run_lines(Linter *linter)
{
    const Script *script = &linter->outline.script;
    vec_each (line, &script->keyword_lines) {
        const KeywordLine *above = line - (line > script->keyword_lines.items);
        Str text = str_trim(line->rest);
        if (line->keyword == KEYWORD_RUN && above->keyword == KEYWORD_RUN &&
            above->line + 1 == line->line && !keyword_line_is_open(above) &&
            (starts_with_flag(text) || str_starts_with(text, STR("|"))))
            report(linter, text, "this half of the RUN line above is run as a command of its own",
                   "end the line above with '\\'", (Repair){end_of(above->rest), STR(" \\")});
    }
}

void lint_continuations(Linter *linter)
{
    InertLines lines = inert_lines_of(&linter->outline.source, &linter->outline.script);
    for (InertLine line; inert_lines_next(&lines, &line);)
        if (line.above && line.above->keyword == KEYWORD_RUN)
            check_comment(linter, &line);
    check_run_lines(linter);
}
