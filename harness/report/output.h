/* A report on its way to a descriptor. Only a little of it is in memory at a time. */
#ifndef HARNESS_REPORT_OUTPUT_H
#define HARNESS_REPORT_OUTPUT_H
#include "base/buf.h"
#include "harness/model/result.h"

typedef struct {
    Buf text; /* What is not written yet. */
    int fd;
    int error; /* The first errno value. */
} ReportOutput;

/* Call after each result. It may write the text out, and lets go of the result's log. */
void report_output_advance(ReportOutput *output, const Result *result);
void report_output_flush(ReportOutput *output);
/* Takes a log that was read out of memory again. It stays readable. */
void report_release_log(const Result *result);
#endif
