/* The steps that a match took, and LLVM's debug lines for them. */
#ifndef MATCHER_STALE_TRACE_H
#define MATCHER_STALE_TRACE_H
#include "matcher/sample/name.h"

typedef enum {
    STEP_NEW_FUNCTION,
    STEP_BEGIN_FUNCTION,
    STEP_TOO_MANY_CALLS, /* calls */
    STEP_SAME_BASE_NAME, /* base_name */
    STEP_READ_RECORD,
    STEP_SAME_CHECKSUM,
    STEP_SIMILARITY, /* similarity */
    STEP_RENAME,
    STEP_CALL_PAIRED,    /* move */
    STEP_SITE_SHIFTED,   /* move */
    STEP_SITE_RESHIFTED, /* move */
} StepKind;

typedef struct {
    StepKind kind;
    Str ir_name;
    SampleName profile_name;
    union { /* The kind's comment says which. */
        struct {
            size_t in_ir, in_profile;
        } calls;
        Str base_name;
        float similarity;
        struct {
            SampleSite from, to;
        } move;
    };
} Step;

typedef struct {
    Arena *arena;
    VEC(Step) steps;
} Trace;

/* Wherever a trace is asked for, NULL means that none is kept. */
static inline void trace_add(Trace *trace, Step step)
{
    if (trace)
        vec_push(trace->arena, &trace->steps, step);
}

void trace_print(const Trace *trace, Buf *out);
#endif
