/* Rewrites a LABEL block that describes a function line by line, in the block's own style. Rows
 * that still fit stay as they are, and every line of the function ends up with one. */
#ifndef HARNESS_UPDATE_BLOCK_H
#define HARNESS_UPDATE_BLOCK_H
#include "harness/update/alignment.h"
#include "harness/update/rewrite.h"

typedef struct {
    const CheckEvent *label;
    const CheckDirective *signature; /* A SAME after the label, or NULL. */
    OutputFunction function;
    Rows rows;
    const size_t *lines;        /* By row: in the output, or ROW_IS_GONE. */
    const CheckDirective *next; /* After the rows and before the next label; or NULL. */
} Block;

/* Returns false if the failing directive is in no such block. */
bool block_find(const Rewrite *rewrite, const CheckEvent *failure, Block *block);

/* Whether the failing row's line refers to a part of the function that has no checks. */
bool block_has_new_part(const Rewrite *rewrite, const Block *block, const CheckEvent *failure);

bool block_mend(Rewrite *rewrite, const Block *block);

/* The match of the last LABEL before the directive; NULL if there is none. */
const CheckEvent *block_label_of(const CheckResult *result, const CheckDirective *directive);
#endif
