/* Follows a profile's inline contexts through today's code: the calls of a function for which its
 * record has an inlinee, then the calls within those. This is what the profile asks for. Whether
 * LLVM's inliner would agree is not worked out. */
#ifndef MATCHER_LOADER_REPLAY_H
#define MATCHER_LOADER_REPLAY_H
#include "matcher/stale/match.h"

/* Calls that share a site multiply at each depth, so the frames of one function are limited. */
enum { REPLAY_MAX_FRAMES = 1000000 };

typedef struct Inlining Inlining;
struct Inlining {
    const Inlining *within; /* NULL for a call of the function itself. */
    const IrCall *call;
    const IrFunction *callee;
    const SampleRecord *record;
    size_t frames; /* Of the call, and of all that it is within. */
};

typedef struct {
    VEC(const Inlining *) inlinings; /* In the order in which LLVM would weigh them. */
    bool is_cut_short;
} Replay;

typedef struct {
    const FunctionTable *table;
    SampleLookup lookup;
    IdMap by_profile_name; /* The targets of indirect calls. */
} Replayer;

Replayer replayer_new(Arena *arena, SampleMatch *match);

Replay replay_function(Arena *arena, const Replayer *replayer, const IrFunction *function,
                       const SampleRecord *record);

/* Adds a remark for each inlining. */
void replay_print(const Replay *replay, const IrFunction *function, Buf *out);
#endif
