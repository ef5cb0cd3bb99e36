/* Mends a run of NEXT and EMPTY directives, by aligning it with the lines that are really there. */
#ifndef HARNESS_UPDATE_CHAIN_H
#define HARNESS_UPDATE_CHAIN_H
#include "harness/update/rewrite.h"

/* One alignment takes in no more than these. */
enum { CHAIN_MAX_ROWS = 256, CHAIN_MAX_LINES = 2048 };

/* A row is a NEXT or EMPTY, with any SAME and NOT after it. */
static inline bool chain_starts_row(const CheckDirective *directive)
{
    return directive->kind == CHECK_NEXT || directive->kind == CHECK_EMPTY;
}

/* The first directive after this one that is neither SAME nor NOT; NULL if there is none. */
const CheckDirective *chain_after_row(const CheckFile *file, const CheckDirective *directive);

/* `failure` is that of a row. Edits as many rows from there on as it is sure of. `written_lines`
 * are the input's lines before their blanks were rewritten, and may be empty. */
bool chain_mend(Rewrite *rewrite, const CheckEvent *failure, StrList written_lines);
#endif
