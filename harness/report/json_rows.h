/* An explanation's aligned rows in the JSON report. */
#ifndef HARNESS_REPORT_JSON_ROWS_H
#define HARNESS_REPORT_JSON_ROWS_H
#include "harness/report/markup.h"

json_t *json_rows_of(ComparedRows rows);
/* `list` may be NULL. */
ComparedRows json_rows_read(Arena *arena, const json_t *list);
#endif
