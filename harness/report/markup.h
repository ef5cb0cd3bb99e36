/* Users' bytes as text in XML, HTML and JSON. What a format cannot hold is written as `\xNN`. */
#ifndef HARNESS_REPORT_MARKUP_H
#define HARNESS_REPORT_MARKUP_H
#include "harness/report/output.h"

#include <jansson.h>

/* For an element's content in XML or HTML. */
void markup_add_text(Buf *out, Str text);
/* The same, between two pieces of markup. */
void markup_add_element(Buf *out, const char *opening, Str text, const char *closing);
/* For an attribute's value between double quotes. */
void markup_add_attribute(Buf *out, Str text);

json_t *markup_json_string(Str text);
/* The object's text under `key`, borrowed from it; empty if there is none. */
Str markup_json_text(const json_t *object, const char *key);
/* Adds the value as one line of JSON and releases it. */
void markup_add_json(Buf *out, json_t *value);

/* NULL leaves the result out. */
typedef json_t *JsonOfResult(const RunOutcome *outcome, const Result *result);
/* Adds the object `head`, which it releases, with a list of the results as its last member. Only
 * one entry is in memory at a time. */
void markup_add_json_list(ReportOutput *output, json_t *head, const char *key,
                          const RunOutcome *outcome, JsonOfResult *entry_of);
#endif
