/* Python's regular expressions, in which lit's users write substitutions, feature patterns and
 * filters, run by PCRE2. A compiled pattern may be shared between threads. */
#ifndef HARNESS_REGEX_PYREGEX_H
#define HARNESS_REGEX_PYREGEX_H
#include "base/buf.h"

#include <pcre2.h>

typedef struct {
    pcre2_code *code;
    Str problem; /* Why `code` is NULL. */
} PyRegex;

typedef enum { PYREGEX_PLAIN, PYREGEX_IGNORE_CASE, PYREGEX_AT_START, PYREGEX_WHOLE } PyRegexMode;

/* A search that PCRE2 gave up on is neither a match nor a miss. */
typedef enum { PYREGEX_MISS, PYREGEX_MATCH, PYREGEX_GAVE_UP } PyRegexOutcome;

PyRegex pyregex_compile(Arena *arena, Str pattern, PyRegexMode mode);
void pyregex_free(PyRegex *regex);

PyRegexOutcome pyregex_search(const PyRegex *regex, Str text);

typedef struct {
    Str whole;
    Str group; /* The first; `whole` if the pattern has none. `ptr` is NULL if it took no part. */
} PyRegexMatch;

/* The first match that starts at `from` or later. */
PyRegexOutcome pyregex_find(const PyRegex *regex, Str text, size_t from, PyRegexMatch *match);

/* Adds `text` with every match replaced. In a template, `\1` and `\g<name>` stand for captures;
 * one that names no group gives up. */
PyRegexOutcome pyregex_replace(const PyRegex *regex, Str text, Str replacement, bool is_template,
                               Buf *out);

/* Whether the pattern matches its own text and nothing else. */
bool pyregex_is_literal(Str pattern);
/* Part of the pattern that every match holds; may be empty. */
Str pyregex_required_text(Str pattern);
void pyregex_add_escaped(Buf *out, Str text);
#endif
