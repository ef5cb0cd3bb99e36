/* The JSON report: lit's, with members added so that every other report can be made from it. */
#ifndef HARNESS_REPORT_JSON_H
#define HARNESS_REPORT_JSON_H
#include "harness/report/report.h"

#include <jansson.h>

/* The version of lit whose reports these follow, as they state it. */
json_t *json_report_lit_version(void);

/* Reads a report of relit's or of lit's. Nothing in `outcome` points into the source. */
bool json_report_read(Arena *arena, const Source *source, RunOutcome *outcome, Diag *diag);
#endif
