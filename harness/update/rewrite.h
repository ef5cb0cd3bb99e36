/* Edits to the directives of one check file. Output is made into patterns that match only it, and
 * an edit that would weaken the file is refused. */
#ifndef HARNESS_UPDATE_REWRITE_H
#define HARNESS_UPDATE_REWRITE_H
#include "harness/explain/pattern_fit.h"

typedef struct {
    Str old, text; /* `old` is a slice of the check file. */
} TextEdit;

typedef struct {
    Arena *arena;
    const CheckResult *result; /* As far as its first failure. */
    StrList local_folders;     /* Which differ between checkouts, so patterns do not name them. */
    VEC(TextEdit) edits;       /* From the top of the file down. */
    StrList changed_prefixes;  /* Of the directives that were changed or removed. */
    Str refusal;               /* A sentence that lacks its subject, the refused directive. */
    const CheckDirective *refused;
} Rewrite;

/* Returns false. */
bool rewrite_refuse(Rewrite *rewrite, const CheckDirective *directive, Str reason);

/* Whether the line is another one altogether, and not a changed form of what the pattern meant. */
bool rewrite_is_unrelated(const Fit *fit);

/* Makes the directive match `line`, in which `fit` lays it. */
bool rewrite_pattern(Rewrite *rewrite, const CheckDirective *directive, Str line, const Fit *fit);

/* Adds a directive for `line` above `next`, a NEXT or EMPTY, and in its style. `indent` is how
 * many columns further in than that of `next` the line starts. */
bool rewrite_insert(Rewrite *rewrite, const CheckDirective *next, Str line, long indent);
void rewrite_remove(Rewrite *rewrite, const CheckDirective *directive);

/* The check file with the edits made. */
Str rewrite_text(Arena *arena, const Rewrite *rewrite);
#endif
