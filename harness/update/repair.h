/* Edits a check file until it holds for an input. Touches no files and keeps no state. */
#ifndef HARNESS_UPDATE_REPAIR_H
#define HARNESS_UPDATE_REPAIR_H
#include "harness/check/run.h"
#include "harness/generate/literal.h"
#include "harness/model/test.h"

/* Each step mends one directive, a stretch of one NEXT chain, or one LABEL block. */
enum { REPAIR_MAX_STEPS = 10000 };

typedef struct {
    const CheckFile *file;
    Str input;         /* With its blanks rewritten. */
    Str written_input; /* Before that; may be empty. */
    Escapes escapes;
    bool is_generated; /* A script wrote the checks, and left no line of a function out. */
    GenerateSettings settings;
    const Cancel *cancel; /* May be NULL. */
} RepairJob;

typedef struct {
    Str text;                 /* After a refusal, as far as the edits had come. */
    StrList changed_prefixes; /* Of the directives that were changed or removed. */
    Str refusal;
    size_t refused_line; /* In `text`; 0 if the refusal has no place. */
} Repair;

bool repair_checks(Arena *arena, const RepairJob *job, Repair *repair);
#endif
