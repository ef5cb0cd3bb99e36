/* Reads the keywords of a test file. Touches no files and keeps no state. */
#ifndef HARNESS_SCRIPT_SCRIPT_H
#define HARNESS_SCRIPT_SCRIPT_H
#include "base/diag.h"

typedef enum {
    KEYWORD_RUN,
    KEYWORD_DEFINE,
    KEYWORD_REDEFINE,
    KEYWORD_REQUIRES,
    KEYWORD_UNSUPPORTED,
    KEYWORD_XFAIL,
    KEYWORD_ALLOW_RETRIES,
    KEYWORD_END,
} Keyword;

/* One physical line that holds a keyword. */
typedef struct {
    Keyword keyword;
    Str at;   /* The keyword itself, in the source. */
    Str rest; /* What follows it on its line, in the source. */
    size_t line;
} KeywordLine;

/* A RUN, DEFINE or REDEFINE with its continuations joined. */
typedef struct {
    Keyword keyword;
    Str at; /* The text of its first line, in the source. */
    size_t first_line, last_line;
    Str name; /* What is defined. */
    Str text; /* The command or the value, before substitution. */
} Step;

/* One item of a REQUIRES, UNSUPPORTED or XFAIL list. */
typedef struct {
    Str text;
    Str at; /* Where it starts, in the source. */
} Condition;
typedef VEC(Condition) Conditions;

typedef struct {
    VEC(KeywordLine) keyword_lines; /* All that count, so none after END. */
    VEC(Step) steps;
    Conditions requires, unsupported, xfail;
    bool has_command, sets_retries;
    uint32_t retries;
} Script;

/* The result points into the source's text. A file with no RUN line is no error here. */
bool script_parse(Arena *arena, const Source *source, Script *script, Diag *diag);

/* As written, with its colon or dot. */
Str script_keyword_text(Keyword keyword);

/* "UTF-16" or "UTF-32" if the text has a RUN line in that encoding, in either byte order; else
 * NULL. */
const char *script_find_wide_encoding(Str text);
#endif
