#include "harness/script/script.h"

#include "base/text.h"
#include "harness/script/condition.h"

#include <inttypes.h>

static const char *const keyword_texts[] = {
    [KEYWORD_RUN] = "RUN:",
    [KEYWORD_DEFINE] = "DEFINE:",
    [KEYWORD_REDEFINE] = "REDEFINE:",
    [KEYWORD_REQUIRES] = "REQUIRES:",
    [KEYWORD_UNSUPPORTED] = "UNSUPPORTED:",
    [KEYWORD_XFAIL] = "XFAIL:",
    [KEYWORD_ALLOW_RETRIES] = "ALLOW_RETRIES:",
    [KEYWORD_END] = "END.",
};

typedef struct {
    Arena *arena;
    const Source *source;
    Script *script;
    Diag *diag;
    Buf open_text; /* Of the last step, while it awaits a continuation. */
    bool is_open;
} Parser;

Str script_keyword_text(Keyword keyword)
{
    return str_from(keyword_texts[keyword]);
}

static bool is_capital(char c)
{
    return (uint8_t)(c - 'A') < 26;
}

/* Whether three capitals and then a colon or a dot end at `last`, as in every keyword. */
static inline bool may_end_keyword(const char *last)
{
    return ((*last == ':') | (*last == '.')) & (int)is_capital(last[-1]) &
           (int)is_capital(last[-2]) & (int)is_capital(last[-3]);
}

static size_t next_candidate(Str text, size_t at)
{
    /* Whole runs without branches, which compilers vectorise. */
    enum { RUN = 32 };
    for (at = MAX_OF(at, 3); at + RUN <= text.len; at += RUN) {
        uint8_t any = 0;
        for (size_t i = 0; i < RUN; i++)
            any |= may_end_keyword(text.ptr + at + i);
        if (any)
            break;
    }
    while (at < text.len && !may_end_keyword(text.ptr + at))
        at++;
    return at;
}

/* Finds the first keyword in `rest` and moves to the end of its line. Keywords need no word
 * boundary, as in lit. */
static bool take_keyword_line(Str *rest, KeywordLine *found)
{
    for (size_t at = 0; (at = next_candidate(*rest, at)) < rest->len; at++) {
        Str before = str_head(*rest, at + 1), longest = {0};
        for (Keyword keyword = 0; keyword < COUNT_OF(keyword_texts); keyword++) {
            Str text = script_keyword_text(keyword);
            if (text.len > longest.len && str_ends_with(before, text)) {
                longest = str_tail(before, text.len);
                found->keyword = keyword;
            }
        }
        if (longest.len == 0)
            continue;
        Str after = str_skip(*rest, before.len);
        found->at = longest;
        found->line += str_count_byte(before, '\n');
        found->rest = str_head(after, str_find_byte(after, '\n'));
        *rest = str_skip(after, found->rest.len);
        while (str_consume_suffix(&found->rest, STR("\r")))
            continue;
        return true;
    }
    return false;
}

static bool is_space_char(char c)
{
    return c == ' ';
}

/* Takes what may follow "%(line": ")", "+ 1)" or "-1)". */
static bool take_line_offset(Str *text, int64_t *offset)
{
    Str rest = *text;
    uint32_t distance = 0;
    if (!str_starts_with(rest, STR(")"))) {
        str_take_while(&rest, is_space_char);
        bool backwards = str_consume(&rest, STR("-"));
        if (!backwards && !str_consume(&rest, STR("+")))
            return false;
        str_take_while(&rest, is_space_char);
        if (!str_to_u32(str_take_while(&rest, char_is_digit), &distance))
            return false;
        *offset = backwards ? -(int64_t)distance : distance;
    }
    if (!str_consume(&rest, STR(")")))
        return false;
    *text = rest;
    return true;
}

static void add_with_line_numbers(Buf *out, Str text, size_t line)
{
    const Str opening = STR("%(line");
    for (size_t at; (at = str_find(text, opening)) != STR_NOT_FOUND;) {
        buf_add(out, str_head(text, at));
        text = str_skip(text, at + opening.len);
        int64_t offset = 0;
        if (take_line_offset(&text, &offset))
            buf_printf(out, "%" PRId64, (int64_t)line + offset);
        else
            buf_add(out, opening);
    }
    buf_add(out, text);
}

static bool is_name_char(char c)
{
    return char_is_alnum(c) || char_is_in(c, "-_:");
}

static bool is_substitution_name(Str name)
{
    if (!str_consume(&name, STR("%{")) || name.len == 0 ||
        !(char_is_alpha(name.ptr[0]) || name.ptr[0] == '_'))
        return false;
    str_take_while(&name, is_name_char);
    return str_is(name, "}");
}

static bool split_definition(const Parser *p, Step *step)
{
    if (!str_contains(step->text, STR("=")))
        return diag_error(p->diag, p->source, step->at,
                          "a definition needs the form '%%{name} = value'");
    step->name = str_trim(str_take_until(&step->text, '='));
    step->text = str_trim(step->text);
    return is_substitution_name(step->name) ||
           diag_error(p->diag, p->source, step->at,
                      "'%.*s' is not a substitution's name: write %%{name}, with a letter or '_' "
                      "and then letters, digits, '-', '_' or ':'",
                      STR_ARG(step->name));
}

static bool fail_unterminated(const Parser *p, Keyword keyword, Str at)
{
    return diag_error(p->diag, p->source, at,
                      "Test has unterminated '%s' directive (with '\\'): no such line continues it",
                      keyword_texts[keyword]);
}

/* A command's continuation is added as it stands; a definition's comes after exactly one space. */
static bool continue_step(Parser *p, const KeywordLine *line, Str *text)
{
    const Step *step = vec_last(&p->script->steps);
    if (step->keyword != line->keyword)
        return fail_unterminated(p, step->keyword, step->at);
    if (step->keyword == KEYWORD_RUN)
        return true;
    *text = str_trim_left(*text);
    p->open_text.len = str_trim_right(buf_str(&p->open_text)).len;
    buf_add_byte(&p->open_text, ' ');
    return text->len > 0 ||
           diag_error(p->diag, p->source, line->at, "the continuation of a definition is empty");
}

static bool add_step(Parser *p, const KeywordLine *line)
{
    Str text = str_trim_right(line->rest);
    if (!p->is_open) {
        p->open_text = buf_new(p->arena);
        vec_push(p->arena, &p->script->steps,
                 (Step){line->keyword, str_trim_left(text), line->line});
    } else if (!continue_step(p, line, &text)) {
        return false;
    }
    Step *step = vec_last(&p->script->steps);
    add_with_line_numbers(&p->open_text, text, line->line);
    step->last_line = line->line;
    p->is_open = str_ends_with(buf_str(&p->open_text), STR("\\"));
    p->open_text.len -= p->is_open;
    step->text = buf_str(&p->open_text);
    p->script->has_command |= step->keyword == KEYWORD_RUN;
    return p->is_open || step->keyword == KEYWORD_RUN || split_definition(p, step);
}

static void add_conditions(const Parser *p, Conditions *conditions, Str list)
{
    for (bool is_first = true; list.len > 0;) {
        Str item = str_trim(str_take_until(&list, ','));
        if (item.len == 0)
            continue;
        Condition *last = is_first && conditions->len ? vec_last(conditions) : NULL;
        if (last && str_consume_suffix(&last->text, STR("\\")))
            last->text = str_concat(p->arena, last->text, item);
        else
            vec_push(p->arena, conditions, (Condition){item, item});
        is_first = false;
    }
}

static bool check_conditions(const Parser *p, Keyword keyword, const Conditions *conditions)
{
    vec_each (condition, conditions) {
        if (str_ends_with(condition->text, STR("\\")))
            return fail_unterminated(p, keyword, condition->at);
        if (keyword == KEYWORD_XFAIL && str_is(condition->text, "*"))
            continue;
        Str problem = condition_evaluate(p->arena, condition->text, NULL).problem;
        if (problem.len > 0)
            return diag_error(p->diag, p->source, condition->at, "in this '%s' item: %.*s",
                              keyword_texts[keyword], STR_ARG(problem));
    }
    return true;
}

static bool set_retries(const Parser *p, const KeywordLine *line)
{
    Str number = str_trim(line->rest);
    if (p->script->sets_retries)
        return diag_error(p->diag, p->source, line->at,
                          "Test has more than one ALLOW_RETRIES lines");
    p->script->sets_retries = true;
    str_consume(&number, STR("+"));
    return str_to_u32(number, &p->script->retries) ||
           diag_error(p->diag, p->source, number, "expected a number of retries, found '%.*s'",
                      STR_ARG(number));
}

/* lit takes such lines for one, so that all but the first become the arguments of its command. */
static bool check_line_end(const Parser *p, const KeywordLine *line)
{
    Str tail = str_skip(line->rest, str_find_byte(line->rest, '\r')), at = str_head(tail, 1);
    bool hides_lines = tail.len > 0 && (take_keyword_line(&tail, &(KeywordLine){0}) ||
                                        !str_contains(str_trim(p->source->text), STR("\n")));
    return !hides_lines ||
           diag_error(p->diag, p->source, at,
                      "this line ends in a lone CR; save the test with LF or CRLF line ends");
}

static bool add_line(Parser *p, const KeywordLine *line)
{
    size_t invalid = text_find_invalid_utf8(line->rest);
    if (invalid != STR_NOT_FOUND)
        return diag_error(p->diag, p->source, str_slice(line->rest, invalid, invalid + 1),
                          "what follows '%s' must be UTF-8", keyword_texts[line->keyword]);
    vec_push(p->arena, &p->script->keyword_lines, *line);
    switch (line->keyword) {
    case KEYWORD_RUN:
    case KEYWORD_DEFINE:
    case KEYWORD_REDEFINE:
        return add_step(p, line);
    case KEYWORD_ALLOW_RETRIES:
        return set_retries(p, line);
    case KEYWORD_REQUIRES:
        add_conditions(p, &p->script->requires, line->rest);
        break;
    case KEYWORD_UNSUPPORTED:
        add_conditions(p, &p->script->unsupported, line->rest);
        break;
    case KEYWORD_XFAIL:
        add_conditions(p, &p->script->xfail, line->rest);
        break;
    case KEYWORD_END:
        break;
    }
    return true;
}

bool script_parse(Arena *arena, const Source *source, Script *script, Diag *diag)
{
    *script = (Script){0};
    Parser p = {.arena = arena, .source = source, .script = script, .diag = diag};
    KeywordLine line = {.line = 1};
    for (Str rest = source->text; take_keyword_line(&rest, &line);) {
        if (!check_line_end(&p, &line) || !add_line(&p, &line))
            return false;
        if (line.keyword == KEYWORD_END && str_trim(line.rest).len == 0)
            break;
    }
    if (p.is_open)
        return fail_unterminated(&p, vec_last(&script->steps)->keyword,
                                 vec_last(&script->steps)->at);
    return check_conditions(&p, KEYWORD_REQUIRES, &script->requires) &&
           check_conditions(&p, KEYWORD_UNSUPPORTED, &script->unsupported) &&
           check_conditions(&p, KEYWORD_XFAIL, &script->xfail);
}

const char *script_find_wide_encoding(Str text)
{
    if (str_contains(text, STR("R\0U\0N\0:")))
        return "UTF-16";
    return str_contains(text, STR("R\0\0\0U\0\0\0N\0\0\0:")) ? "UTF-32" : NULL;
}
