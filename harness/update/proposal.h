/* Finds the one edit that answers a failed attempt, or why there must be none. Writes nothing. */
#ifndef HARNESS_UPDATE_PROPOSAL_H
#define HARNESS_UPDATE_PROPOSAL_H
#include "harness/update/origin.h"

typedef struct {
    const CommandRecord *checker; /* The FileCheck or diff that failed. */
    Str expected_path;            /* The file that the diff read it from. */
    Origin origin;
    Str text;                 /* For the origin's file. */
    StrList changed_prefixes; /* Of the directives that it changes or removes. */
    Str refusal;
    size_t refused_line; /* In `text`; 0 if the refusal is of the RUN line. */
} Proposal;

/* For the rerun's latest attempt. */
bool proposal_make(Arena *arena, const Rerun *rerun, Proposal *proposal);
#endif
