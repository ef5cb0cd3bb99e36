/* Mends a run of NEXT and EMPTY directives, by aligning it with the lines that are really there. */
#ifndef HARNESS_UPDATE_CHAIN_H
#define HARNESS_UPDATE_CHAIN_H
#include "harness/update/rewrite.h"

/* One alignment takes in no more than these. */
enum { CHAIN_MAX_ROWS = 256, CHAIN_MAX_LINES = 2048 };

/* `failure` is that of a row. Edits as many rows from there on as it is sure of. */
bool chain_mend(Rewrite *rewrite, const CheckEvent *failure);
#endif
