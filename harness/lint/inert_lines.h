/* The lines of a test that hold no keyword, as the rules about RUN lines look at them. */
#ifndef HARNESS_LINT_INERT_LINES_H
#define HARNESS_LINT_INERT_LINES_H
#include "harness/script/script.h"

typedef struct {
    Str text;
    const KeywordLine *above, *below; /* On the very next line; otherwise NULL. */
} InertLine;

typedef struct {
    const Script *script;
    Str rest;
    size_t line, next_keyword;
} InertLines;

InertLines inert_lines_of(const Source *source, const Script *script);
/* False at the end of the file, or at its END. */
bool inert_lines_next(InertLines *lines, InertLine *line);

/* What precedes a keyword on its line, without blanks around it. */
Str keyword_line_leader(const Source *source, const KeywordLine *line);
/* Whether a backslash joins the next line with this keyword to it. */
bool keyword_line_is_open(const KeywordLine *line);

/* Whether the text has what only a RUN line has: %s, %t, %{name}, or a pipe into FileCheck. */
bool text_has_run_syntax(Str text);
#endif
