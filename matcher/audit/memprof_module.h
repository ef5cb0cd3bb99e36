/* What becomes of each context and call site of a profile in one module, as it stands and after
 * undrifting. */
#ifndef MATCHER_AUDIT_MEMPROF_MODULE_H
#define MATCHER_AUDIT_MEMPROF_MODULE_H
#include "matcher/memprof/options.h"
#include "matcher/memprof/undrift.h"

/* From best to worst. */
typedef enum {
    MEMPROF_FRESH,
    MEMPROF_RECOVERED,
    MEMPROF_UNCHECKED, /* The allocation is inside code that is not there to see, as in malloc. */
    MEMPROF_LOST,
} MemprofFate;

typedef struct {
    MemprofFate fate;
    const IrCall *call; /* NULL if lost. */
    /* The call accounts for the frames before `first_caller`. From there up to `callers_end` they
     * are needed to tell the context from one that has another hint. */
    size_t first_caller, callers_end;
} MemprofContextFit;

typedef struct {
    const IrFunction *function;
    const MemprofRecord *record;
    MemprofContextFit *contexts; /* As in the record. */
} MemprofRecordFit;

typedef struct {
    VEC(MemprofRecordFit) records; /* Of the definitions that have one. */
    IdMap frames;   /* By `memprof_frame_key`: the fate of each frame that a call accounts for. */
    IdMap names;    /* By GUID: the Str of each function, also of those that are only inlined. */
    IdMap declared; /* The GUIDs of the declarations. */
} MemprofModuleFit;

/* Only reads the profile and its anchors, so threads may call it side by side. */
MemprofModuleFit memprof_fit_module(Arena *arena, const MemprofProfile *profile,
                                    const MemprofAnchors *anchors, const MemprofSettings *settings,
                                    const IrModule *module);

/* A hash of what matching compares of a frame; much cheaper than its id. */
uint64_t memprof_frame_key(const MemprofFrame *frame);

/* Keeps the better of `fate` and the one that the map has as that key's `number`. */
void memprof_improve_fate(Arena *arena, IdMap *fates, uint64_t key, MemprofFate fate);
#endif
