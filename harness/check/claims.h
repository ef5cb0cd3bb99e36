/* The parts of the input that the members of a CHECK-DAG group have matched. They never overlap,
 * though some may be empty. A zeroed set is empty. */
#ifndef HARNESS_CHECK_CLAIMS_H
#define HARNESS_CHECK_CLAIMS_H
#include "base/str.h"

typedef struct Claim Claim;

typedef struct {
    Claim *root;
    uint64_t random;
} Claims;

/* The first claim that ends after `match` starts, if it also starts before `match` ends.
 * Otherwise `ptr` is NULL. */
Str claims_find_overlap(const Claims *claims, Str match);
void claims_add(Arena *arena, Claims *claims, Str match);
#endif
