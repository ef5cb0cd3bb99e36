/* Traces a file that a command read back to the source in which someone wrote it. */
#ifndef HARNESS_UPDATE_ORIGIN_H
#define HARNESS_UPDATE_ORIGIN_H
#include "harness/exec/rerun.h"

typedef struct {
    Str path;    /* With its links followed. */
    Str text;    /* All of that file; `ptr` is NULL if it does not exist yet. */
    Str body;    /* What the command read of it: all, or one part. */
    Str padding; /* What split-file put before the part. */
    bool is_part;
} Origin;

/* Whether the file is one of the suite's own, as of the latest attempt. */
bool origin_is_source(Arena *arena, const Rerun *rerun, Str path);

/* `seen` is what the command read at the absolute `path`. Returns false for a file that the test
 * made, or that lies outside the suite. */
bool origin_find(Arena *arena, const Rerun *rerun, Str path, Str seen, Origin *origin);
/* The same for a file that `diff` did not find: true only where an expected file belongs. */
bool origin_for_missing(Arena *arena, const Rerun *rerun, const CommandRecord *diff, Str path,
                        Origin *origin);

/* The source's text, such that the command would read `wanted`. */
Str origin_text_with(Arena *arena, const Origin *origin, Str wanted);

/* Why that text would not be the same test with other expectations; empty if it would. */
Str origin_objection(Arena *arena, const Attempt *attempt, const Origin *origin, Str wanted);
#endif
