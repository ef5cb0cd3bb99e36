/* Reads shell text byte by byte, and knows which quotes and backslashes are in force. */
#ifndef HARNESS_SCRIPT_QUOTE_SCANNER_H
#define HARNESS_SCRIPT_QUOTE_SCANNER_H
#include "base/str.h"

typedef struct {
    Str rest;                      /* Set this, and zero the rest. */
    char quote;                    /* The one that is open after `byte`, or NUL. */
    char byte;                     /* The last one taken, without the backslash that escapes it. */
    bool is_escaped, is_delimiter; /* A delimiter opens or closes a quote. */
} QuoteScanner;

/* Returns false at the end. In double quotes, a backslash escapes only `"`, `\` and `$`. */
static inline bool quote_scanner_next(QuoteScanner *s)
{
    if (s->rest.len == 0)
        return false;
    s->is_escaped = s->rest.ptr[0] == '\\' && s->rest.len > 1 &&
                    (!s->quote || (s->quote == '"' && char_is_in(s->rest.ptr[1], "\"\\$")));
    s->byte = s->rest.ptr[s->is_escaped];
    s->rest = str_skip(s->rest, s->is_escaped ? 2 : 1);
    s->is_delimiter =
        !s->is_escaped && (s->quote ? s->byte == s->quote : s->byte == '"' || s->byte == '\'');
    if (s->is_delimiter)
        s->quote = (char)(s->quote ? '\0' : s->byte);
    return true;
}
#endif
