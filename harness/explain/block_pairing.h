/* Guesses which line each directive was meant for, from a failed one to the end of its block. It
 * goes by the patterns' plain text, as the variables of later directives have no values yet. */
#ifndef HARNESS_EXPLAIN_BLOCK_PAIRING_H
#define HARNESS_EXPLAIN_BLOCK_PAIRING_H
#include "harness/check/run.h"

typedef struct {
    const CheckDirective *directive;
    size_t line; /* An index into `lines`, or STR_NOT_FOUND if none is like the pattern. */
} Pairing;

typedef struct {
    StrList lines;         /* The first is what the previous match left of its line. */
    VEC(Pairing) pairings; /* In the order of the directives, and of their lines too. */
    bool lacks_lines;      /* The block has more than were looked at. */
} BlockPairing;

static inline bool directive_wants_next_line(const CheckDirective *directive)
{
    return directive->kind == CHECK_NEXT || directive->kind == CHECK_EMPTY;
}
/* Whether the directive takes one line that follows that of the directive before it. */
static inline bool directive_can_be_paired(const CheckDirective *directive)
{
    return directive_wants_next_line(directive) ||
           (directive->kind == CHECK_PLAIN && directive->count == 1);
}

/* The failed directive must be one that can be paired. */
BlockPairing block_pair(Arena *arena, const CheckResult *result, const CheckEvent *failure);
#endif
