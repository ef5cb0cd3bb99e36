/* What relit knows of the language in which a tool prints: where a function starts and ends, and
 * what is a name. Each language is a few regexes, which a suite's settings can replace. */
#ifndef HARNESS_GENERATE_DIALECT_H
#define HARNESS_GENERATE_DIALECT_H
#include "harness/model/test.h"

/* Each is held against one line. */
typedef enum {
    RULE_START,    /* Of a function. The group is its name, and the match is its LABEL. */
    RULE_BODY,     /* The first line worth checking; without the rule, the next after the start. */
    RULE_END,      /* The line that closes a function. */
    RULE_TRAILING, /* No code, so it is not checked at a function's end. */
    RULE_IGNORE,   /* From here on, a line is not checked. */
    RULE_COMMENT,  /* The line ends in a comment, whose last word needs no anchor. */
    RULE_NAME,     /* The group is a name. A match without it, such as a string, is passed over. */
    RULE_LABEL,    /* The group is a name without its "%". */
    RULE_TYPE,     /* The group looks like a name, but means the same in every function. */
    RULE_DEFINITION, /* Outside functions. The group is what the line defines. */
    RULE_DATA,       /* If there is this rule, a definition is a label and such lines below it. */
    RULE_REFERENCE,  /* What such a line may define. */
    RULE_COUNT,
} DialectRule;

typedef enum {
    CAPTURE_BY_SHAPE,    /* .LBB[[X:[0-9_]+]] */
    CAPTURE_WITH_SIGIL,  /* [[X:%.*]], but for labels */
    CAPTURE_AFTER_SIGIL, /* %[[X:.*]] */
} CaptureForm;

typedef struct {
    PyRegex rules[RULE_COUNT]; /* `code` is NULL for one that the language lacks. */
    CaptureForm capture;
    bool ends_at_own_indent; /* A deeper line that looks like the end closes something else. */
} Dialect;

/* Chooses by the output, unless the settings do. Close it after use. */
Dialect dialect_open(Arena *arena, const GenerateSettings *settings, Str output);
void dialect_close(Dialect *dialect);

/* `match` may be NULL. */
bool dialect_finds(const Dialect *dialect, DialectRule rule, Str line, PyRegexMatch *match);
/* The group of each match that has one. */
StrList dialect_find_all(Arena *arena, const Dialect *dialect, DialectRule rule, Str line);
/* The line without what is to be ignored. */
Str dialect_checked_part(const Dialect *dialect, Str line);

/* Lines from `start` to before `end`. */
typedef struct {
    Str name, label; /* Slices of the first line. */
    size_t start, body, end;
    bool is_closed; /* Its last line is what ends it. */
} OutputFunction;
typedef VEC(OutputFunction) OutputFunctions;

/* Returns false if no function with a body starts on that line. */
bool dialect_function_at(const Dialect *dialect, StrList lines, size_t start,
                         OutputFunction *function);
OutputFunctions dialect_functions(Arena *arena, const Dialect *dialect, StrList lines);

typedef struct {
    Str name;
    size_t line; /* From 0: checks go before this one. */
} SourceFunction;
typedef VEC(SourceFunction) SourceFunctions;

/* What the lines of a test define, in any of the languages that relit knows. */
SourceFunctions dialect_source_functions(Arena *arena, const GenerateSettings *settings,
                                         StrList lines);
#endif
