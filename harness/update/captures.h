/* How a check file captures names: which of its variables stand for one, and in what form. */
#ifndef HARNESS_UPDATE_CAPTURES_H
#define HARNESS_UPDATE_CAPTURES_H
#include "harness/check/run.h"
#include "harness/generate/variables.h"
#include "harness/update/output.h"

/* In place of a sigil, for a word such as "r3". One stands for many values in its time. */
enum { SIGIL_OF_REGISTER = 'r' };

typedef struct {
    char sigil; /* NUL if the piece is no name. */
    bool is_label;
    Variable variable;
    /* A piece that defines such a variable. */
    const CheckDirective *directive;
    size_t piece;
    size_t count, order; /* How many pieces have this form, and where the first is. */
} CaptureStyle;

typedef struct {
    const CheckResult *result;
    const Output *output;
    VEC(CaptureStyle) styles; /* The commonest first. */
    StrMap by_variable;       /* The style of its first definition. */
    bool captures_labels;
} Captures;

Captures captures_read(Arena *arena, const CheckResult *result, const Output *output);

/* For a definition or a use. */
CaptureStyle captures_style_of(const Captures *captures, const CheckDirective *directive,
                               size_t piece);
bool captures_style_suits(const Captures *captures, const CaptureStyle *style, Str value);
/* The style in which the file would capture a new name; NULL if it would spell it out. */
const CaptureStyle *captures_style_for(const Captures *captures, Str value, bool is_block);

/* The names on a line that are of a kind which the file captures. */
NameTokens captures_find_names(Arena *arena, const Captures *captures, Str line);
/* The sigil of such a name. */
char captures_sigil_of(const Captures *captures, Str value);
#endif
