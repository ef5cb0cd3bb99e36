/* Edits a check file until it holds for an input. Touches no files and keeps no state. */
#ifndef HARNESS_UPDATE_REPAIR_H
#define HARNESS_UPDATE_REPAIR_H
#include "harness/check/run.h"

/* Each step mends one directive, or a stretch of one NEXT chain. */
enum { REPAIR_MAX_STEPS = 10000 };

typedef struct {
    const CheckFile *file;
    Str input;             /* With its blanks rewritten. */
    Str written_input;     /* Before that; may be empty. */
    StrList local_folders; /* Which differ between checkouts, so patterns do not name them. */
    const Cancel *cancel;  /* May be NULL. */
} RepairJob;

typedef struct {
    Str text;                 /* After a refusal, as far as the edits had come. */
    StrList changed_prefixes; /* Of the directives that were changed or removed. */
    Str refusal;
    size_t refused_line; /* In `text`; 0 if the refusal has no place. */
} Repair;

bool repair_checks(Arena *arena, const RepairJob *job, Repair *repair);
#endif
