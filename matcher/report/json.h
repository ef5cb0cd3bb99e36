/* The report as a JSON value, which the HTML page holds too. */
#ifndef MATCHER_REPORT_JSON_H
#define MATCHER_REPORT_JSON_H
#include "matcher/report/report.h"

#include <jansson.h>

/* Its "functions" go as the findings' do. The caller releases it. */
json_t *json_of_report(Arena *arena, const Report *report, bool hide_fresh);

/* With `\xNN` for each byte that is not printable UTF-8. */
json_t *json_of_text(Arena *arena, Str text);
/* Adds the counts to the object, and returns that. */
json_t *json_with_counts(json_t *object, FateCounts counts);

/* Adds the value with Jansson's `flags`, and releases it. */
void json_add_and_release(Buf *out, json_t *value, size_t flags);
#endif
