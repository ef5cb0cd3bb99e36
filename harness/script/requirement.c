#include "harness/script/requirement.h"

#include "harness/script/condition.h"

enum { MAX_NAMES = 64, MAX_ALTERNATIVES = 1024 };

typedef struct {
    Arena *arena;
    StrList names;
    Str problem;
} Expander;

/* The ways for an expression to hold, and to fail. */
typedef struct {
    Alternatives holds, fails;
} Outcomes;

static void add(Expander *e, Alternatives *list, Alternative added)
{
    vec_each (known, list)
        if (known->wanted == added.wanted && known->barred == added.barred)
            return;
    if (list->len == MAX_ALTERNATIVES)
        e->problem = STR("it has more than 1024 alternatives");
    else if (!(added.wanted & added.barred))
        vec_push(e->arena, list, added);
}

static Alternatives one(Expander *e, uint64_t wanted, uint64_t barred)
{
    Alternatives list = {0};
    add(e, &list, (Alternative){wanted, barred});
    return list;
}

static Alternatives both(Expander *e, Alternatives first, Alternatives second)
{
    Alternatives list = {0};
    vec_each (a, &first)
        for (size_t i = 0; i < second.len && e->problem.len == 0; i++)
            add(e, &list,
                (Alternative){a->wanted | second.items[i].wanted,
                              a->barred | second.items[i].barred});
    return list;
}

static Alternatives either(Expander *e, Alternatives first, Alternatives second)
{
    vec_each (each, &second)
        add(e, &first, *each);
    return first;
}

static Outcomes of_name(Expander *e, Str name)
{
    if (str_is(name, "true"))
        return (Outcomes){one(e, 0, 0)};
    size_t place = 0;
    while (place < e->names.len && !str_eq(e->names.items[place], name))
        place++;
    if (place == MAX_NAMES) {
        e->problem = STR("it has more than 64 features");
        return (Outcomes){0};
    }
    if (place == e->names.len)
        vec_push(e->arena, &e->names, name);
    return (Outcomes){one(e, UINT64_C(1) << place, 0), one(e, 0, UINT64_C(1) << place)};
}

static Alternatives expand(Expander *e, Str expression)
{
    ConditionValue value = condition_evaluate(e->arena, expression, NULL);
    e->problem = value.problem.len ? value.problem : e->problem;
    Outcomes *stack = NEW_ARRAY(e->arena, Outcomes, value.postfix.len + 1), *top = stack;
    for (size_t i = 0; i < value.postfix.len && e->problem.len == 0; i++) {
        Str word = value.postfix.items[i];
        Outcomes last = *top;
        if (str_is(word, "!")) {
            *top = (Outcomes){last.fails, last.holds};
        } else if (str_is(word, "&")) {
            top--;
            *top = (Outcomes){both(e, top->holds, last.holds), either(e, top->fails, last.fails)};
        } else if (str_is(word, "|")) {
            top--;
            *top = (Outcomes){either(e, top->holds, last.holds), both(e, top->fails, last.fails)};
        } else {
            *++top = of_name(e, word);
        }
    }
    return top->holds;
}

static Alternatives expand_all(Expander *e, StrList expressions)
{
    Alternatives all = one(e, 0, 0);
    vec_each (expression, &expressions)
        all = both(e, all, expand(e, *expression));
    return all;
}

bool requirement_filter_parse(Arena *arena, Str expression, RequirementFilter *filter, Diag *diag)
{
    Expander e = {arena};
    Alternatives alternatives = expand_all(&e, str_split(arena, expression, ','));
    *filter = (RequirementFilter){e.names, alternatives, str_is(str_trim(expression), "Base")};
    if (str_contains(expression, STR("{{")))
        e.problem = STR("it takes no {{regex}}");
    return e.problem.len == 0 || diag_fail(diag, "--filter-requires cannot use '%.*s': %.*s",
                                           STR_ARG(expression), STR_ARG(e.problem));
}

bool requirement_filter_matches(Arena *arena, const RequirementFilter *filter, StrList expressions)
{
    if (filter->wants_none || expressions.len == 0)
        return filter->wants_none && expressions.len == 0;
    Expander e = {arena};
    strlist_append(arena, &e.names, filter->names);
    Alternatives own = expand_all(&e, expressions);
    vec_each (test, &own)
        vec_each (asked, &filter->alternatives)
            if (test->wanted == asked->wanted && !(test->barred & ~asked->barred))
                return true;
    return e.problem.len > 0;
}
