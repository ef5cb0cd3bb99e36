/* The line of a check file on which a directive stands, in its parts. */
#ifndef HARNESS_GENERATE_DIRECTIVE_LINE_H
#define HARNESS_GENERATE_DIRECTIVE_LINE_H
#include "base/str.h"

typedef struct {
    Str code;   /* What precedes the comment, if that trails something. */
    Str leader; /* Up to the prefix. */
    Str gap;    /* Between the colon and the pattern. */
    Str ending; /* Empty on a last line that has none. */
    Str whole;
} DirectiveLine;

/* `prefix` points at the directive's first byte in `text`. */
DirectiveLine directive_line_at(Str text, const char *prefix);
/* What to cut so that the directive is gone, and any code on its line stays. */
Str directive_line_removal(const DirectiveLine *line);

/* What ends the text's first line: CRLF, or else LF. */
Str line_ending_of(Str text);
#endif
