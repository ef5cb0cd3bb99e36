/* Holds a parsed check file against an input, and tells what happened as a list of events. */
#ifndef HARNESS_CHECK_RUN_H
#define HARNESS_CHECK_RUN_H
#include "base/cancel.h"
#include "harness/check/file.h"

typedef enum {
    /* No failures. */
    EVENT_MATCHED,
    EVENT_ABSENT,    /* A NOT found nothing. */
    EVENT_DISCARDED, /* A DAG's match overlapped an earlier one's, so it searched on. */
    /* Failures. */
    EVENT_NOT_FOUND,
    EVENT_EXCLUDED,   /* A NOT found something. */
    EVENT_WRONG_LINE, /* The first match of a NEXT, SAME or EMPTY is not where it must be. */
    EVENT_INVALID,    /* There was no verdict on the pattern; `problems` says why. */
} CheckOutcome;

typedef struct {
    Str name;  /* A variable, or for a use an expression as written. */
    Str value; /* For a capture, a slice of the input. */
    bool is_number;
} CheckValue;

typedef VEC(CheckValue) CheckValues;

typedef struct {
    const CheckDirective *directive;
    CheckOutcome outcome;
    uint32_t round; /* Which search of a COUNT, from 1. */
    /* Slices of the input. `match.ptr` is NULL if nothing matched. */
    Str searched, match;
    CheckValues uses;     /* What the pattern's variables and expressions stood for. */
    CheckValues captures; /* What it defined, in the pattern's order. */
    VEC(CheckError) problems;
    Str overlapped; /* For EVENT_DISCARDED, the earlier match. */
} CheckEvent;

typedef enum {
    RECORD_FAILURES,
    RECORD_MATCHES,    /* Also EVENT_MATCHED. A LABEL has two: its block is found, then checked. */
    RECORD_EVERYTHING, /* Also EVENT_ABSENT, EVENT_DISCARDED and the match of CHECK_END. */
} CheckRecording;

/* Zeroed, it holds the defaults. */
typedef struct {
    CheckRecording recording;
    bool stop_at_failure; /* Otherwise the blocks of later labels are checked too. */
    const Cancel *cancel;
    /* If its `ptr` is set, RECORD_MATCHES keeps only the labels and the matches that end in this
     * part of the input, so that the events stay few. */
    Str of_interest;
} CheckRequest;

typedef enum { CHECK_PASSED, CHECK_FAILED, CHECK_CANCELLED } CheckVerdict;

typedef struct CheckBindings CheckBindings;

typedef struct {
    const CheckFile *file;
    Str input;
    CheckVerdict verdict;
    const CheckDirective *undecided; /* The first failure, if its search could not be decided. */
    VEC(CheckEvent) events;          /* In the order of the searches. */
    CheckBindings *bindings;         /* The variables, as the run left them. */
} CheckResult;

/* The file's state must be CHECK_FILE_OK, and the input already rewritten (see blanks.h). The
 * result points into both. */
const CheckResult *check_run(Arena *arena, const CheckFile *file, Str input, CheckRequest request);

static inline bool check_event_is_failure(const CheckEvent *event)
{
    return event->outcome >= EVENT_NOT_FOUND;
}
/* NULL if there is none. */
const CheckEvent *check_first_failure(const CheckResult *result);

/* Searches `text`, already rewritten, once for the pattern of one of the result's directives,
 * whatever its kind, with the variables as the run left them. Gives EVENT_MATCHED, EVENT_NOT_FOUND
 * or EVENT_INVALID. Only with `define` does a match set the variables that the pattern defines. */
CheckEvent check_try(Arena *arena, const CheckResult *result, const CheckDirective *directive,
                     Str text, bool define);
#endif
