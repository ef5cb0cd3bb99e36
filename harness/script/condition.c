#include "harness/script/condition.h"

#include "harness/regex/pyregex.h"

typedef struct {
    Arena *arena;
    Str rest;
    const StrMap *features;
    size_t depth;
    ConditionValue value;
} Parser;

static bool fail(Parser *p, Str problem)
{
    if (p->value.problem.len == 0)
        p->value.problem = problem;
    return false;
}

static bool expected(Parser *p, const char *what)
{
    if (p->rest.len == 0)
        return fail(p, str_format(p->arena, "expected %s, found the end", what));
    return fail(
        p, str_format(p->arena, "expected %s, found '%.*s'", what, STR_ARG(str_head(p->rest, 40))));
}

static bool accept(Parser *p, Str token)
{
    p->rest = str_trim_left(p->rest);
    return p->value.problem.len == 0 && str_consume(&p->rest, token);
}

static bool is_name_char(char c)
{
    return char_is_alnum(c) || char_is_in(c, "-+=._");
}

/* Takes a `{{regex}}`, and gives its inside. */
static bool take_regex(Str *text, Str *regex)
{
    if (!str_starts_with(*text, STR("{{")))
        return false;
    size_t end = str_find(str_skip(*text, 3), STR("}}"));
    if (end == STR_NOT_FOUND)
        return false;
    *regex = str_slice(*text, 2, end + 3);
    *text = str_skip(*text, end + 5);
    return true;
}

static bool any_feature_matches(Parser *p, Str pattern)
{
    PyRegex regex = pyregex_compile(p->arena, pattern, PYREGEX_WHOLE);
    if (!regex.code)
        return fail(p, regex.problem);
    PyRegexOutcome outcome = pyregex_search(&regex, STR("true"));
    for (size_t i = 0; outcome == PYREGEX_MISS && p->features && i < p->features->len; i++)
        outcome = pyregex_search(&regex, p->features->items[i].key);
    pyregex_free(&regex);
    if (outcome == PYREGEX_GAVE_UP)
        return fail(
            p, str_format(p->arena, "the pattern '%.*s' is too costly to match", STR_ARG(pattern)));
    return outcome == PYREGEX_MATCH;
}

static bool parse_name(Parser *p)
{
    Str start = p->rest, regex;
    Buf pattern = buf_new(p->arena);
    bool has_regex = false;
    for (;; has_regex = true) {
        pyregex_add_escaped(&pattern, str_take_while(&p->rest, is_name_char));
        if (!take_regex(&p->rest, &regex))
            break;
        buf_printf(&pattern, "(?:%.*s)", STR_ARG(regex));
    }
    Str name = str_head(start, start.len - p->rest.len);
    if (name.len == 0)
        return expected(p, "a feature's name, '!' or '('");
    vec_push(p->arena, &p->value.names, name);
    vec_push(p->arena, &p->value.postfix, name);
    if (has_regex)
        return any_feature_matches(p, buf_str(&pattern));
    return str_is(name, "true") || (p->features && strmap_find(p->features, name));
}

static bool parse_or(Parser *p);

/* Notes the operator, and returns `holds`. */
static bool applied(Parser *p, const char *sign, bool holds)
{
    vec_push(p->arena, &p->value.postfix, str_from(sign));
    return holds;
}

static bool parse_operand(Parser *p)
{
    bool negated = false;
    while (accept(p, STR("!")))
        negated = !negated;
    if (!accept(p, STR("(")))
        return negated ? applied(p, "!", !parse_name(p)) : parse_name(p);
    if (++p->depth > CONDITION_MAX_DEPTH)
        return fail(p, str_format(p->arena, "nested more than %d deep", CONDITION_MAX_DEPTH));
    bool holds = parse_or(p);
    p->depth--;
    if (!accept(p, STR(")")))
        return expected(p, "')'");
    return negated ? applied(p, "!", !holds) : holds;
}

static bool parse_and(Parser *p)
{
    bool holds = parse_operand(p);
    while (accept(p, STR("&&")))
        holds &= applied(p, "&", parse_operand(p));
    return holds;
}

static bool parse_or(Parser *p)
{
    bool holds = parse_and(p);
    while (accept(p, STR("||")))
        holds |= applied(p, "|", parse_and(p));
    return holds;
}

ConditionValue condition_evaluate(Arena *arena, Str expression, const StrMap *features)
{
    Parser p = {.arena = arena, .rest = str_trim(expression), .features = features};
    bool holds = parse_or(&p);
    if (p.rest.len > 0)
        expected(&p, "'&&', '||' or the end");
    p.value.holds = holds && p.value.problem.len == 0;
    return p.value;
}
