/* What the store holds for one test: its last pass, or why that was not recorded. Touches no
 * files. */
#ifndef HARNESS_AFFECTED_RECORD_H
#define HARNESS_AFFECTED_RECORD_H
#include "harness/affected/history.h"
#include "harness/cache/entry.h"

/* A file that the test only ever loaded, each time with its probes. */
typedef struct {
    Str path; /* Real, and followed by a NUL. */
    Digest contents;
    uint64_t version;     /* In the file's history. */
    FunctionIds executed; /* Rising. */
    bool is_late;         /* Loaded by dlopen, so any of its exports may have been looked up. */
} CodeUse;
typedef VEC(CodeUse) CodeUses;

typedef struct {
    Str obstacle; /* If there is one, the rest is empty. */
    bool was_strict;
    Pass pass; /* Has only the status of the files in `code`. */
    CodeUses code;
} TestRecord;

Str record_encode(Arena *arena, const TestRecord *record);
/* False if the bytes are damaged or of another version. */
bool record_decode(Arena *arena, Str bytes, TestRecord *record);
#endif
