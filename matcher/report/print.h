/* A report, for people and for programs. */
#ifndef MATCHER_REPORT_PRINT_H
#define MATCHER_REPORT_PRINT_H
#include "matcher/report/report.h"

typedef struct {
    bool hide_fresh; /* Leave the fresh functions out of the list. */
    uint32_t width;  /* Of the tables, in characters; 0 for no limit. */
} ReportView;

void report_print_tables(const Report *report, ReportView view, Buf *out);
void report_print_json(const Report *report, ReportView view, Buf *out);

/* One page that needs no other file. The findings must have their lines. Reads the source files
 * that it can find. */
void report_print_html(const Report *report, Buf *out);
#endif
