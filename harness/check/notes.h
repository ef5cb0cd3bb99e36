/* What FileCheck remarks about a search, in its messages and its dump of the input alike. */
#ifndef HARNESS_CHECK_NOTES_H
#define HARNESS_CHECK_NOTES_H
#include "harness/check/run.h"

typedef struct {
    Str range; /* In the input. */
    Str text;
} Note;

typedef struct {
    VEC(Note) values;     /* What was used, then what was captured. */
    const char *intended; /* The possible intended match, or NULL. */
} EventNotes;

/* One for each of the result's events. */
const EventNotes *notes_of_events(Arena *arena, const CheckResult *result);
#endif
