/* What a pass depended on: the state of one path. A test's facts cover each folder and link on the
 * way to what it used, so a fact's path has no link in it but perhaps in the last place. */
#ifndef HARNESS_CACHE_FACT_H
#define HARNESS_CACHE_FACT_H
#include "harness/cache/hasher.h"

/* The default name of the store, in a suite's execution root. */
#define CACHE_FOLDER_NAME ".relit-cache"
#define AFFECTED_FOLDER_NAME ".relit-affected"

typedef enum {
    FACT_STATUS,   /* Whether it exists; its type, permissions and owner; where a link leads. */
    FACT_CONTENTS, /* That, and a file's bytes. */
    FACT_LISTING,  /* That, and the names and types in a folder. */
    FACT_TIMES,    /* When it was last modified. A path may have this beside one of the others. */
    FACT_KINDS,
} FactKind;

typedef struct {
    Str path; /* Absolute, and followed by a NUL. */
    FactKind kind;
    Digest digest;
} Fact;
typedef VEC(Fact) Facts;

/* One look at a path. */
typedef struct {
    int error;     /* Why the state could not be learnt; else 0. */
    mode_t mode;   /* 0 if nothing can be found there. */
    Digest status; /* As for FACT_STATUS. */
    Digest digest; /* As for the kind that was asked for. */
    Digest stamp;  /* Differs after a change, even one that was undone. Zero for FACT_STATUS. */
    Digest times;  /* As for FACT_TIMES. */
} PathState;

/* Any thread may call this. */
PathState fact_observe(Hasher *hasher, FactKind kind, const char *path);

/* Whether a fact's digest says that nothing was there. */
bool fact_is_absence(Digest digest);
#endif
