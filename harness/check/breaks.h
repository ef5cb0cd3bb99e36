/* Line breaks as NEXT, SAME and EMPTY count them: LF, CR, or one of each in either order. */
#ifndef HARNESS_CHECK_BREAKS_H
#define HARNESS_CHECK_BREAKS_H
#include "base/lanes.h"

/* Moves past the next break. False, with nothing moved, if there is none. */
static inline bool breaks_skip(Str *text)
{
    const char *end = str_end(*text), *at = lanes_find_either(text->ptr, end, '\n', '\r');
    if (at == end)
        return false;
    bool is_pair = at + 1 < end && (at[0] ^ at[1]) == ('\n' ^ '\r');
    *text = str_between(at + 1 + is_pair, end);
    return true;
}
#endif
