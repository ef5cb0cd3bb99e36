/* Users' bytes as text in XML, HTML and JSON. What a format cannot hold is written as `\xNN`. */
#ifndef HARNESS_REPORT_MARKUP_H
#define HARNESS_REPORT_MARKUP_H
#include "base/buf.h"

#include <jansson.h>

/* For an element's content in XML or HTML. */
void markup_add_text(Buf *out, Str text);
/* For an attribute's value between double quotes. */
void markup_add_attribute(Buf *out, Str text);

json_t *markup_json_string(Str text);
/* Adds the value as compact JSON and releases it. */
void markup_add_json(Buf *out, json_t *value);
#endif
