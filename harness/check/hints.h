/* Names the causes that cannot be seen in FileCheck's messages: a byte order mark, UTF-16, or a
 * missing last line end. */
#ifndef HARNESS_CHECK_HINTS_H
#define HARNESS_CHECK_HINTS_H
#include "harness/check/printer.h"
#include "harness/check/run.h"

/* `result` is NULL if there was no run. */
void hints_print(Printer *printer, const CheckResult *result);
#endif
