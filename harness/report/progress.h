/* How far a run has come, and how long the rest may take. */
#ifndef HARNESS_REPORT_PROGRESS_H
#define HARNESS_REPORT_PROGRESS_H
#include "base/buf.h"

typedef struct {
    size_t total, done, failed;
    size_t untimed_left;               /* Tests to come that no earlier run has timed. */
    double timed_left;                 /* The earlier times of the others. */
    double spent;                      /* By the finished tests together. */
    double timed_done, spent_on_timed; /* The earlier and the present times of the finished ones. */
    double started;                    /* By machine_now. */
} Progress;

/* Adds runs of a test to come; `expected_seconds` is 0 if unknown. */
void progress_expect(Progress *progress, double expected_seconds, size_t runs);
void progress_count(Progress *progress, double expected_seconds, double seconds, bool failed);

/* One line of fewer than `columns` columns, without a line end. */
void progress_add_bar(Buf *out, const Progress *progress, double now, size_t columns, bool colour);
#endif
