/* The steps of profile generation, in order:
 *
 *   perf's samples -> counts by address -> records by probe or by source line -> finished profile
 *
 * A run can start from what a later step takes, and stop after the counts. */
#ifndef MATCHER_PROFGEN_GENERATE_H
#define MATCHER_PROFGEN_GENERATE_H
#include "matcher/profgen/finish.h"
#include "matcher/profgen/locations.h"
#include "matcher/profgen/probe_context_profile.h"
#include "matcher/profgen/script.h"

typedef enum { INPUT_SCRIPT, INPUT_PERF_DATA, INPUT_COUNTS, INPUT_PROFILE, INPUT_KINDS } InputKind;

typedef struct {
    InputKind input_kind;
    Str input;
    Str memory_loads; /* A trace of them, for the counts of vtables; may be empty. */
    ScriptOptions reading;
    bool use_offset, use_first_loaded_page; /* How counts as text give addresses. */
    ContextLimits unwinding;                /* For stacks of call probes. */
    ContextProfileOptions contexts;
    bool every_function, recompute_totals, explain_truncation;
    FinishOptions finishing;
} GenerateOptions;

/* The counts of a script or of perf's data, as text. */
bool generate_counts(Arena *arena, Binary *binary, const GenerateOptions *options, Str *text,
                     Warnings warnings);

/* Fails if no sample can be attributed to a probe or a source line. */
bool generate_profile(Arena *arena, Binary *binary, const GenerateOptions *options,
                      SampleProfile *profile, Warnings warnings);
#endif
