/* Matches one function's record against its calls, by LLVM's rules. */
#ifndef MATCHER_MEMPROF_MATCH_H
#define MATCHER_MEMPROF_MATCH_H
#include "matcher/memprof/module_calls.h"
#include "matcher/memprof/profile.h"

/* A context of the record, or a call site from one of its inlined frames on. */
typedef struct {
    MemprofStack stack;
    size_t index; /* In the record's `contexts` or `call_sites`. */
} MemprofCandidate;
typedef VEC(MemprofCandidate) MemprofCandidates;

typedef enum {
    MEMPROF_MATCH_ALLOCATION, /* The candidates are contexts, no two with the same stack. */
    MEMPROF_MATCH_CALL_SITE,
    /* The call is where these contexts start, but is no allocation. LLVM passes over it. */
    MEMPROF_MATCH_UNHINTABLE,
    MEMPROF_MATCH_KINDS,
} MemprofMatchKind;

typedef struct {
    MemprofMatchKind kind;
    const IrCall *call;
    size_t frame_count;           /* How many frames of each candidate the call accounts for. */
    MemprofCandidates candidates; /* Never empty. Matches may share them. */
    bool is_repeat; /* An earlier call matched in just this way, as unrolled copies do. */
} MemprofMatch;
typedef VEC(MemprofMatch) MemprofMatches;

/* In the order of the calls. The thresholds choose between contexts with equal stacks. */
MemprofMatches memprof_match(Arena *arena, MemprofCalls *calls, const IrFunction *function,
                             const MemprofRecord *record, const MemprofThresholds *thresholds);

/* Whether `later` stands in place of an earlier context with the same stack. */
bool memprof_replaces(const MemprofContext *later, const MemprofContext *earlier,
                      const MemprofThresholds *thresholds);
#endif
