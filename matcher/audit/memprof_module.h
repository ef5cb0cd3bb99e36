/* What becomes of each context and call site of a profile in one module, as it stands and after
 * undrifting. */
#ifndef MATCHER_AUDIT_MEMPROF_MODULE_H
#define MATCHER_AUDIT_MEMPROF_MODULE_H
#include "matcher/audit/findings.h"
#include "matcher/memprof/options.h"
#include "matcher/memprof/undrift.h"

/* Threads may share it. */
typedef struct {
    const MemprofProfile *profile;
    MemprofAnchors anchors;
    MemprofSettings matching;
    AuditSettings settings;
} MemprofAudit;

typedef struct {
    Fate fate;          /* Unchecked if the allocation is inside code that is not there to see. */
    const IrCall *call; /* NULL if lost. */
    /* The call accounts for the frames before `first_caller`. From there up to `callers_end` they
     * are needed to tell the context from one that has another hint. */
    size_t first_caller, callers_end;
} MemprofContextFit;

typedef struct {
    const IrFunction *function;
    const MemprofRecord *record;
    /* These go as the record's contexts do. The second says which the compiler matches. */
    MemprofContextFit *contexts;
    bool *is_applied;
} MemprofRecordFit;

typedef struct {
    const IrModule *module;
    VEC(MemprofRecordFit) records; /* Of the definitions that have one. */
    /* By `memprof_frame_key`, the best Fate of each frame: in a match of a whole inline stack, and
     * taken by itself. */
    IdMap matched_frames, single_frames;
    IdMap functions; /* By GUID: each IrFunction, be it defined or declared. */
    IdMap inlinees;  /* By GUID: the IrSubprogram of each function that is inlined. */
    IdMap inlinings; /* The set of their `memprof_inlining_key`s. */
} MemprofModuleFit;

MemprofModuleFit memprof_fit_module(Arena *arena, const MemprofAudit *audit,
                                    const IrModule *module);

/* A hash of what matching compares of a frame; much cheaper than its id. */
uint64_t memprof_frame_key(const MemprofFrame *frame);
/* A hash of the functions of this frame and the next. */
uint64_t memprof_inlining_key(const MemprofFrame *frame);
#endif
