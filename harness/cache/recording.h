/* What one run of a test has used so far, and whether anything keeps it from being stored. One
 * thread uses a recording at a time. */
#ifndef HARNESS_CACHE_RECORDING_H
#define HARNESS_CACHE_RECORDING_H
#include "harness/cache/fact.h"
#include "harness/cache/scratch_paths.h"

enum { RECORDING_MAX_PATHS = 100000 };

typedef struct {
    Str path;
    FactKind kind;
    PathState seen; /* Before the test's first use of it. */
    bool was_consulted, was_changed;
    int64_t opens;                 /* How often it was opened for reading, or run. */
    bool was_asked_about, was_run; /* By a call such as stat, and by execve. */
} Dependency;

typedef struct {
    Arena arena;
    Hasher *hasher;
    ScratchPaths scratch_paths;
    StrMap inputs;  /* By path. */
    IdMap threads;  /* The ids of the test's own, as far as they have been heard from. */
    Str obstacle;   /* The first reason not to store a pass; empty if there is none. */
    bool is_skewed; /* The tracing may have changed what the test did, or missed a part of it. */
    bool used_server;
    bool compares_times; /* Its commands or programs show that it looks at the times of files. */
} Recording;

void recording_free(Recording *recording);

/* Gives a reason, such as "it opened a socket", not to store a pass. */
void recording_refuse(Recording *recording, const char *format, ...) PRINTF_LIKE(2);

/* The input at this real path, or NULL. */
Dependency *recording_find(const Recording *recording, Str path);
/* Looks at a real path, which is followed by a NUL, and makes the test depend on what is there.
 * NULL past the limit. */
Dependency *recording_note(Recording *recording, FactKind kind, Str path);
/* Makes the test depend on all that `other` did, in the state in which that one found it. */
void recording_merge(Recording *recording, const Recording *other);

/* Looks at every input again, and refuses if one is not as the test found it. */
void recording_verify(Recording *recording);
/* Whether a second run would find what this one changed outside its scratch space. */
bool recording_feeds_back(const Recording *recording);
/* Sorted by path, so a folder precedes what is in it. They borrow from the recording. */
Facts recording_facts(Arena *arena, const Recording *recording);
#endif
