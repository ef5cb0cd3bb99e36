/* Gives the names on a line the variables that the checks above it have bound them to, and new
 * ones in the file's own style. */
#ifndef HARNESS_UPDATE_NAMES_H
#define HARNESS_UPDATE_NAMES_H
#include "harness/update/captures.h"

typedef struct {
    const CheckDirective *first; /* What the directives before it have captured is known. */
    size_t line;                 /* Of the output, where the writing starts. */
    bool is_generated;
    /* Every line of the function gets a check, so a name that is not known has not been seen. */
    bool covers_function;
    bool is_reshaped; /* Lines come and go, so a variable may find itself on another value. */
} NameScope;

typedef struct {
    NameScope scope;
    Captures captures;
    Variables variables;
    StrMap spelled_out; /* Names that the checks have as text. */
    StrMap moved;       /* Variables that are now defined elsewhere than they were. */
    StrMap old_names;   /* Of the variables in this block. */
    /* Of the function. */
    StrMap labels, mentions, natural_names;
} Names;

Names *names_new(Arena *arena, const CheckResult *result, const Output *output, NameScope scope);

/* For a directive that stays as it is. */
void names_note_match(Names *names, const CheckEvent *event);

/* Where a name stands, and what the old pattern had there. */
typedef struct {
    Str line;
    const CheckDirective *directive; /* NULL on a new line. */
    bool has_piece;
    size_t piece;
    bool is_unchanged; /* But for its names, the line is as the pattern has it. */
    bool swaps_names;  /* Some variable of the pattern no longer fits the name in its place. */
} NameSite;

/* Adds a definition, a use or the name itself. Returns false if the name should have a variable
 * but has none that says where it comes from. */
bool names_add(Names *names, LinePattern *pattern, const NameToken *token, const NameSite *site);
#endif
