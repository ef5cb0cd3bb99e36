#include "harness/script/expand.h"

#include "harness/script/branch.h"
#include "harness/script/defaults.h"
#include "harness/script/quoting.h"

typedef struct {
    Arena *arena;
    const Test *test;
    const Source *source;
    Str output_folder;
    Expansion *expansion;
    Diag *diag;
    Str at;              /* The step in hand, for errors. */
    StrMap defined;      /* DEFINE's names, oldest first, each with a Str as its value. */
    StrMap redefined;    /* The same for a configuration's or a default pattern. */
    Str *default_values; /* Each is worked out when first used. */
    Str line;
    PathFlow path_flow;
    bool follows_percent[UINT8_MAX + 1]; /* Rules out most patterns without a search. */
} Expander;

static void set_line(Expander *e, Str line)
{
    e->line = str_contains(line, STR("%%"))
                  ? str_replace(e->arena, line, STR("%%"), STR(PERCENT_MARK))
                  : line;
    memset(e->follows_percent, 0, sizeof e->follows_percent);
    for (Str rest = e->line; str_take_until(&rest, '%'), rest.len > 0;)
        e->follows_percent[(uint8_t)rest.ptr[0]] = true;
}

static bool line_holds(const Expander *e, Str text)
{
    if (text.len > 1 && text.ptr[0] == '%' && !e->follows_percent[(uint8_t)text.ptr[1]])
        return false;
    return str_contains(e->line, text);
}

static bool fail_too_long(const Expander *e)
{
    return diag_error(e->diag, e->source, e->at, "substitution makes this line longer than %d MiB",
                      EXPAND_MAX_LINE_BYTES >> 20);
}

static bool replace_literal(Expander *e, Str pattern, Str value)
{
    size_t length = e->line.len, at;
    for (Str rest = e->line; (at = str_find(rest, pattern)) != STR_NOT_FOUND; length += value.len)
        rest = str_skip(rest, at + pattern.len);
    if (length > EXPAND_MAX_LINE_BYTES)
        return fail_too_long(e);
    set_line(e, str_replace(e->arena, e->line, pattern, value));
    return true;
}

static bool replace_regex(Expander *e, const Substitution *substitution, Str value)
{
    if (!substitution->regex->code)
        return diag_error(e->diag, e->source, e->at, "a substitution of the suite has an %.*s",
                          STR_ARG(substitution->regex->problem));
    Buf out = buf_new(e->arena);
    PyRegexOutcome outcome =
        pyregex_replace(substitution->regex, e->line, value, substitution->has_captures, &out);
    if (outcome == PYREGEX_GAVE_UP)
        return diag_error(e->diag, e->source, e->at,
                          "cannot apply the substitution '%.*s': it is too costly, or its value "
                          "names a group that it lacks",
                          STR_ARG(substitution->pattern));
    if (outcome == PYREGEX_MATCH)
        set_line(e, buf_str(&out));
    return out.len <= EXPAND_MAX_LINE_BYTES || fail_too_long(e);
}

static bool apply_defined(Expander *e)
{
    for (size_t i = e->defined.len; i-- > 0;) {
        const StrEntry *entry = &e->defined.items[i];
        if (line_holds(e, entry->key) &&
            !replace_literal(e, entry->key, *(const Str *)entry->value))
            return false;
    }
    return true;
}

static bool apply_configured(Expander *e)
{
    vec_each (substitution, &e->test->config->substitutions) {
        if (!line_holds(e, substitution->required))
            continue;
        const Str *redefined = strmap_get(&e->redefined, substitution->pattern);
        bool ok = substitution->regex && !redefined
                      ? replace_regex(e, substitution, substitution->value)
                      : replace_literal(e, substitution->pattern,
                                        redefined ? *redefined : substitution->value);
        if (!ok)
            return false;
    }
    return true;
}

static bool apply_defaults(Expander *e)
{
    for (size_t i = 0, count = defaults_count(); i < count; i++) {
        Str pattern = defaults_pattern(i), *value = &e->default_values[i];
        if (!line_holds(e, pattern))
            continue;
        if (!value->ptr)
            *value = defaults_value(e->arena, i, e->test, e->output_folder);
        e->expansion->uses_output_folder |= defaults_is_output_folder(i);
        const Str *redefined = strmap_get(&e->redefined, pattern);
        if (!replace_literal(e, pattern, redefined ? *redefined : *value))
            return false;
    }
    return true;
}

static bool expand_once(Expander *e)
{
    Str line = e->line, problem = branch_choose(e->arena, &line, &e->test->config->features);
    if (problem.len > 0)
        return diag_error(e->diag, e->source, e->at, "%.*s", STR_ARG(problem));
    if (line.ptr != e->line.ptr)
        set_line(e, line);
    if (!apply_defined(e) || !apply_configured(e) || !apply_defaults(e))
        return false;
    e->line = str_trim(e->line);
    return true;
}

static bool expand_fully(Expander *e)
{
    int64_t limit = e->test->config->recursion_limit;
    for (int64_t round = 0;; round++) {
        Str before = e->line;
        if (!expand_once(e))
            return false;
        if (limit < 0 || str_eq(before, e->line))
            return true;
        if (round == limit)
            return diag_error(e->diag, e->source, e->at,
                              "substitution still changes this line at the recursion limit (%ld)",
                              (long)limit);
    }
}

static bool add_line(Expander *e, ShellLine line)
{
    set_line(e, str_trim(line.text));
    if (!expand_fully(e))
        return false;
    line.text = quoting_resolve(e->arena, e->line, e->test->config->uses_bash, &e->path_flow);
    vec_push(e->arena, &e->expansion->lines, line);
    return !e->path_flow.is_unsafe ||
           diag_error(e->diag, e->source, e->at,
                      "this test hands a path with a blank or another special character to a shell "
                      "as text, where it would fall apart; put it in double quotes for that shell, "
                      "or move the tests");
}

/* The patterns that hold `name`. %{expected} is relit's own, so a suite's or a test's wins. */
static StrList patterns_holding(const Expander *e, Str name, bool is_new)
{
    StrList found = {0};
    if (strmap_find(&e->defined, name))
        vec_push(e->arena, &found, name);
    vec_each (substitution, &e->test->config->substitutions)
        if (str_contains(substitution->pattern, name))
            vec_push(e->arena, &found, substitution->pattern);
    if (str_is(name, "%{expected}") && (is_new || found.len > 0))
        return found;
    for (size_t i = 0; i < defaults_count(); i++)
        if (str_eq(defaults_pattern(i), name))
            vec_push(e->arena, &found, name);
    return found;
}

static bool define(Expander *e, Step *step)
{
    bool is_new = step->keyword == KEYWORD_DEFINE;
    StrList existing = patterns_holding(e, step->name, is_new);
    if (is_new && existing.len > 0)
        return diag_error(e->diag, e->source, e->at,
                          "'%.*s' is already defined; use REDEFINE to change it",
                          STR_ARG(existing.items[0]));
    if (!is_new && existing.len == 0)
        return diag_error(e->diag, e->source, e->at, "'%.*s' is not defined yet; use DEFINE",
                          STR_ARG(step->name));
    if (!is_new && (existing.len > 1 || !str_eq(existing.items[0], step->name)))
        return diag_error(e->diag, e->source, e->at,
                          "REDEFINE needs '%.*s' to be one whole pattern, but it is in: %s",
                          STR_ARG(step->name), str_join(e->arena, existing, STR(", ")).ptr);
    StrMap *values = is_new || strmap_find(&e->defined, step->name) ? &e->defined : &e->redefined;
    strmap_insert(e->arena, values, step->name, NULL)->value = &step->text;
    return true;
}

bool script_expand(Arena *arena, const Test *test, const Source *source, const Script *script,
                   Str output_folder, Expansion *expansion, Diag *diag)
{
    *expansion = (Expansion){0};
    Expander e = {arena, test, source, output_folder, expansion, diag};
    e.default_values = NEW_ARRAY(arena, Str, defaults_count());
    vec_each (command, &test->config->preamble)
        if (!add_line(&e, (ShellLine){.text = *command, .is_preamble = true}))
            return false;
    vec_each (step, &script->steps) {
        e.at = step->at;
        bool ok = step->keyword == KEYWORD_RUN
                      ? add_line(&e, (ShellLine){step->text, step->first_line})
                      : define(&e, step);
        if (!ok)
            return false;
    }
    return true;
}
