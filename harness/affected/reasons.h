/* Decides whether a change can have reached a test. Any thread may use a judge. */
#ifndef HARNESS_AFFECTED_REASONS_H
#define HARNESS_AFFECTED_REASONS_H
#include "harness/affected/programs.h"
#include "harness/affected/record.h"

typedef struct {
    Recorder *recorder;
    Programs *programs;
    bool is_strict;
    pthread_mutex_t lock; /* Over what follows. */
    Arena arena;
    StrMap whole_files; /* By path: why it is compared only as a whole. */
    StrMap mentions;    /* The answers of searches for exported names. */
    IdMap rebuilt;      /* A set of the programs that some test has not yet run with. */
} Judge;

/* What is known of one test. */
typedef struct {
    Arena *arena;
    Store *store;
    const Attempt *attempt; /* Prepared. */
    bool is_warm;
    const TestRecord *record;
} Evidence;

/* Why the test must run, to follow "because"; empty if it is unaffected. */
Str judge_find_reason(Judge *judge, const Evidence *evidence);

/* Adds a note on what changed in each program that was compared. */
void judge_add_news(const Judge *judge, Diag *diag);
#endif
