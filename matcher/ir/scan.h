/* Skips IR text many bytes at a time. Matching does not need most of a module, and this makes
 * skipping that part cheap. */
#ifndef MATCHER_IR_SCAN_H
#define MATCHER_IR_SCAN_H
#include "base/str.h"

enum { IR_MAX_NESTING = 256 };

typedef struct {
    /* The first line end, comment or closing bracket outside all brackets. NULL if a bracket or
     * a string is left open, or brackets nest past the limit. */
    const char *end;
    bool has_global, has_parenthesis;
} LineScan;

LineScan scan_line(const char *at, const char *end);

/* Whether the text holds `word`, which is at least two bytes long. */
bool scan_contains(Str text, Str word);
#endif
