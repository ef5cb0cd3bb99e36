/* Adds up profile files. Only the first stays in memory, so the sum of many files that describe
 * one program takes little more than two of them. */
#ifndef MATCHER_SAMPLE_SUM_H
#define MATCHER_SAMPLE_SUM_H
#include "matcher/sample/read.h"
#include "matcher/sample/renaming.h"

/* Set the first three fields, and zero the others. */
typedef struct {
    Arena *arena;
    SampleReadOptions options;
    const SampleRenaming *renaming; /* May be NULL. */
    SampleProfile profile;          /* Complete after `sample_sum_finish`. */
    bool has_text_names;
    size_t files; /* How many were added. */
    StrMap names; /* The copies that outlive their files. */
} SampleSum;

typedef enum {
    SAMPLE_SUM_ADDED,
    SAMPLE_SUM_UNREADABLE, /* `error` says why, and the sum is as it was. */
    SAMPLE_SUM_WRONG_KIND, /* Reported to `diag`. */
} SampleSumResult;

/* Tells `diag` of each record that overflowed or was left out for its checksum. */
SampleSumResult sample_sum_add(SampleSum *sum, Str path, uint64_t weight, SampleError *error,
                               Diag *diag);

/* Settles the profile. If only some files had MD5 names, all names become so, and the inlinees and
 * call targets that differed in nothing else add up. */
void sample_sum_finish(SampleSum *sum, Diag *diag);
#endif
