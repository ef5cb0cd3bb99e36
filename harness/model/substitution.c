#include "harness/model/substitution.h"

Substitution substitution_new(Arena *arena, RegexPool *pool, Str pattern, Str value,
                              bool has_captures)
{
    Substitution substitution = {
        .pattern = pattern, .value = value, .required = pattern, .has_captures = has_captures};
    if (!has_captures && pattern.len > 0 && pyregex_is_literal(pattern))
        return substitution;
    StrEntry *entry = strmap_insert(arena, &pool->by_pattern, pattern, NULL);
    if (!entry->value) {
        PyRegex *regex = NEW(arena, PyRegex);
        *regex = pyregex_compile(arena, pattern, PYREGEX_PLAIN);
        entry->value = regex;
    }
    substitution.regex = entry->value;
    substitution.required = substitution.regex->code ? pyregex_required_text(pattern) : (Str){0};
    return substitution;
}

void regex_pool_free(RegexPool *pool)
{
    vec_each (entry, &pool->by_pattern)
        pyregex_free(entry->value);
    *pool = (RegexPool){0};
}
