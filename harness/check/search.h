/* Searches a region of the input for one pattern. */
#ifndef HARNESS_CHECK_SEARCH_H
#define HARNESS_CHECK_SEARCH_H
#include "harness/check/bindings.h"
#include "harness/check/run.h"
#include "harness/regex/cache.h"

typedef struct {
    Arena *arena;
    Arena scratch; /* For one search. */
    const CheckFile *file;
    CheckBindings *bindings;
    Haystack haystack;
    Chain chain;
    RegexCache regexes;
    /* By piece, for the last search. */
    VEC(Str) values, captures;
    VEC(ChainMark) marks; /* Where each starts, and then where the last ends. */
    bool is_undecided;
} Searcher;

/* Every region must be a slice of `input`. */
Searcher searcher_new(Arena *arena, const CheckFile *file, CheckBindings *bindings, Str input,
                      const Cancel *cancel);
void searcher_release(Searcher *searcher);

/* Gives EVENT_MATCHED, EVENT_NOT_FOUND or, also when cancelled, EVENT_INVALID. */
CheckOutcome searcher_find(Searcher *searcher, const CheckDirective *directive, Str region,
                           Str *match);
/* Sets the variables that the last search, a match of this directive, captured. */
void searcher_define(Searcher *searcher, const CheckDirective *directive);

/* Adds the uses, captures and problems to the event of the last search. */
void searcher_describe(Searcher *searcher, CheckEvent *event);
#endif
