/* A run's events as marks on ranges of the input. */
#ifndef HARNESS_CHECK_ANNOTATIONS_H
#define HARNESS_CHECK_ANNOTATIONS_H
#include "harness/check/notes.h"
#include "harness/check/printer.h"

typedef struct {
    char lead;
    Ink ink;
    bool is_error;
    const char *note;
} Marker;

/* Lines and columns count from 1. `end_column` lies past the range, in its last line. */
typedef struct {
    const CheckDirective *directive;
    Str label, note;
    Marker marker;
    bool is_good_match;
    size_t first_line, last_line, start_column, end_column;
} Annotation;

typedef VEC(Annotation) Annotations;

/* In the order of the events. Only when `verbose` does a match on a wrong line get its notes. */
Annotations annotations_of(Printer *printer, const CheckResult *result, const EventNotes *notes,
                           bool verbose);
#endif
