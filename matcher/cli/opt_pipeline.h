/* The value of opt's -passes. */
#ifndef MATCHER_CLI_OPT_PIPELINE_H
#define MATCHER_CLI_OPT_PIPELINE_H
#include "base/diag.h"

typedef enum { PASS_SAMPLE_PROFILE, PASS_MEMPROF_USE } PassKind;

typedef struct {
    PassKind kind;
    Str profile_path; /* Of memprof-use. */
} PipelinePass;
typedef VEC(PipelinePass) Pipeline;

/* Leaves out the passes that do nothing. Any pass that would change the module is an error. */
bool pipeline_parse(Arena *arena, Str text, Pipeline *pipeline, Diag *diag);
#endif
