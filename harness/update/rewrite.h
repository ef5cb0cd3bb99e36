/* Edits to the directives of one check file. An edit that would weaken the file is refused. */
#ifndef HARNESS_UPDATE_REWRITE_H
#define HARNESS_UPDATE_REWRITE_H
#include "harness/update/names.h"

typedef struct {
    Str old, text; /* `old` is a slice of the check file. */
} TextEdit;

typedef struct {
    Arena *arena;
    const CheckResult *result; /* As far as its first failure. */
    const Output *output;
    const Escapes *escapes;
    bool is_generated;        /* A script wrote the checks, so they are meant to be whole lines. */
    Names *names;             /* Set by `rewrite_begin`. */
    VEC(TextEdit) edits;      /* From the top of the file down. */
    size_t changed_words;     /* An added or removed line counts as several. */
    StrList changed_prefixes; /* Of the directives that were changed or removed. */
    Str refusal;              /* A sentence that lacks its subject, the refused directive. */
    const CheckDirective *refused;
} Rewrite;

enum { WORDS_OF_A_LINE = 2 };

/* Call before the first edit. */
void rewrite_begin(Rewrite *rewrite, NameScope scope);

/* Returns false. */
bool rewrite_refuse(Rewrite *rewrite, const CheckDirective *directive, Str reason);

/* Gives the directive a new pattern, which matches `covered`. */
bool rewrite_replace(Rewrite *rewrite, const CheckDirective *directive, Str covered, Str pattern);

/* A new directive, in the style of a neighbour. */
typedef struct {
    const CheckDirective *neighbour;
    const CheckDirective *above; /* It goes below this one; if NULL, above the neighbour. */
    bool starts_chain;           /* It is a CHECK, and not a NEXT or EMPTY. */
    Str gap;                     /* Between the colon and the pattern. */
    Str line;                    /* With the blanks that the pattern should have. */
} Insertion;

bool rewrite_insert(Rewrite *rewrite, const Insertion *insertion);
void rewrite_remove(Rewrite *rewrite, const CheckDirective *directive);

/* A pattern for text that no directive described, anchored if its neighbour is. Returns false on a
 * refusal. */
bool rewrite_new_pattern(Rewrite *rewrite, const CheckDirective *neighbour, Str text, Str *pattern);
/* What stands between the directive's colon and its pattern. */
Str rewrite_gap_of(const Rewrite *rewrite, const CheckDirective *directive);
/* Whether the directives so far have copied the output's runs of blanks. */
bool rewrite_copies_spacing(const Rewrite *rewrite);
bool rewrite_keeps_outer_blanks(const Rewrite *rewrite);

/* The check file with the edits made. */
Str rewrite_text(Arena *arena, const Rewrite *rewrite);
#endif
