/* What the store holds for one test: its last few passes, as bytes. Touches no files. */
#ifndef HARNESS_CACHE_ENTRY_H
#define HARNESS_CACHE_ENTRY_H
#include "harness/cache/fact.h"
#include "harness/cache/key.h"

/* More than one, so that going back to another branch or machine finds its passes. */
enum { ENTRY_MAX_PASSES = 4 };

typedef struct {
    Key key;
    Facts facts;
    uint64_t microseconds;
    bool was_warm;
} Pass;

/* Gives the passes, still encoded and the newest first. Returns false, and none, if the bytes are
 * damaged or of another version. */
bool entry_split(Arena *arena, Str bytes, StrList *passes);
/* The result borrows from `encoded`. */
bool entry_decode_pass(Arena *arena, Str encoded, Pass *pass);

/* An entry with this pass, and as many of the older ones as it may hold. */
Str entry_encode(Arena *arena, const Pass *newest, StrList older);
#endif
