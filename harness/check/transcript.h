/* A run's events as FileCheck's errors, remarks and notes. */
#ifndef HARNESS_CHECK_TRANSCRIPT_H
#define HARNESS_CHECK_TRANSCRIPT_H
#include "harness/check/notes.h"
#include "harness/check/printer.h"

/* Without `with_remarks`, only the failures are told. */
void transcript_print(Printer *printer, const CheckResult *result, const EventNotes *notes,
                      bool with_remarks);
#endif
