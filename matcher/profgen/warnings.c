#include "matcher/profgen/warnings.h"

#include <inttypes.h>

void warn_of_share(Warnings warnings, uint64_t part, uint64_t whole, const char *text)
{
    if (part > 0 && whole > 0)
        warn_always(warnings, "%.2f%%(%" PRIu64 "/%" PRIu64 ") %s",
                    (double)part * 100 / (double)whole, part, whole, text);
}
