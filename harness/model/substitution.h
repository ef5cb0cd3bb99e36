/* A configuration's substitutions. Built while suites load, then only read, by any thread. */
#ifndef HARNESS_MODEL_SUBSTITUTION_H
#define HARNESS_MODEL_SUBSTITUTION_H
#include "base/map.h"
#include "harness/regex/pyregex.h"

typedef struct {
    Str pattern, value;
    Str required;         /* A line without this text has no match, so most need no regex. */
    const PyRegex *regex; /* NULL if the pattern is literal. */
    bool has_captures;    /* The value is a template. */
} Substitution;

typedef VEC(Substitution) Substitutions;

/* Compiles each pattern once, however many folders repeat it. */
typedef struct {
    StrMap by_pattern;
} RegexPool;

Substitution substitution_new(Arena *arena, RegexPool *pool, Str pattern, Str value,
                              bool has_captures);
void regex_pool_free(RegexPool *pool);
#endif
