/* Skips IR text many bytes at a time. Matching does not need most of a module, and this makes
 * skipping that part cheap. */
#ifndef MATCHER_IR_SCAN_H
#define MATCHER_IR_SCAN_H
#include "base/str.h"

enum { IR_MAX_NESTING = 256 };

typedef struct {
    /* Just past the bracket that closes the first one. NULL if a bracket or a string is left open,
     * or brackets nest past the limit. */
    const char *end;
    bool has_global;
} GroupScan;

/* Angle brackets do not count. */
GroupScan scan_group(const char *at, const char *end);

/* The end of the line, or the start of its comment, if the text up to there certainly holds no
 * global, call, label, brace or end of a block. Otherwise NULL. */
const char *scan_plain_line(const char *at, const char *end);

/* Whether the text holds `word`, which is at least two bytes long. */
bool scan_contains(Str text, Str word);
#endif
