#include "harness/script/branch.h"

#include "base/buf.h"
#include "harness/script/condition.h"

typedef struct {
    Str rest;
    const StrMap *features;
    Buf out;
    Str problem;
} Chooser;

static bool fail(Chooser *c, Str problem)
{
    c->problem = problem;
    return false;
}

static bool read_text(Chooser *c, size_t depth, bool is_kept);

static bool read_branch(Chooser *c, size_t depth, bool is_kept, const char *keyword)
{
    if (depth == BRANCH_MAX_DEPTH)
        return fail(c,
                    str_format(c->out.arena, "%%if is nested more than %d deep", BRANCH_MAX_DEPTH));
    if (!read_text(c, depth + 1, is_kept))
        return false;
    return str_consume(&c->rest, STR("%}")) ||
           fail(c, str_format(c->out.arena, "'%%}' is missing for %s substitution", keyword));
}

static bool read_if(Chooser *c, size_t depth, bool is_kept)
{
    size_t opening = str_find(c->rest, STR("%{"));
    if (opening == STR_NOT_FOUND)
        return fail(c, STR("'%{' is missing for %if substitution"));
    ConditionValue value =
        condition_evaluate(c->out.arena, str_head(c->rest, opening), c->features);
    if (value.problem.len > 0)
        return fail(c, str_concat(c->out.arena, STR("in the condition of %if: "), value.problem));
    c->rest = str_skip(c->rest, opening + 2);
    if (!read_branch(c, depth, is_kept && value.holds, "%if"))
        return false;
    Str ahead = str_trim_left(c->rest);
    if (!str_consume(&ahead, STR("%else")))
        return true;
    c->rest = str_trim_left(ahead);
    if (!str_consume(&c->rest, STR("%{")))
        return fail(c, STR("'%{' is missing for %else substitution"));
    return read_branch(c, depth, is_kept && !value.holds, "%else");
}

/* Reads to the end of the line, or within a branch up to its `%}`. */
static bool read_text(Chooser *c, size_t depth, bool is_kept)
{
    while (c->rest.len > 0 && !(depth > 0 && str_starts_with(c->rest, STR("%}")))) {
        if (str_consume(&c->rest, STR("%if "))) {
            if (!read_if(c, depth, is_kept))
                return false;
            continue;
        }
        Str after_first = str_skip(c->rest, 1);
        Str plain =
            str_head(c->rest, 1 + str_head(after_first, str_find_byte(after_first, '%')).len);
        if (is_kept)
            buf_add(&c->out, plain);
        c->rest = str_skip(c->rest, plain.len);
    }
    return true;
}

Str branch_choose(Arena *arena, Str *line, const StrMap *features)
{
    Chooser chooser = {.rest = *line, .features = features, .out = buf_new(arena)};
    if (str_contains(*line, STR("%if ")) && read_text(&chooser, 0, true))
        *line = buf_str(&chooser.out);
    return chooser.problem;
}
