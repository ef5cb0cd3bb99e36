/* The part of the HTML page that has the failures, by cause. */
#ifndef HARNESS_REPORT_HTML_FAILURES_H
#define HARNESS_REPORT_HTML_FAILURES_H
#include "base/buf.h"
#include "harness/model/result.h"

/* A failure's element has the id "t" and its index in `results`. */
void html_add_failures(Buf *out, Results results);
#endif
