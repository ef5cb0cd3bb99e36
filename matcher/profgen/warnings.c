#include "matcher/profgen/warnings.h"

#include <inttypes.h>

void warn_always(Warnings warnings, const char *format, ...)
{
    Arena scratch = {0};
    Buf text = buf_new(&scratch);
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(&text, format, arguments);
    va_end(arguments);
    Diag passing = diag_new(&scratch);
    diag_warning(warnings.at_once ? &passing : warnings.diag, NULL, (Str){0}, "%s",
                 buf_str(&text).ptr);
    if (warnings.at_once) {
        diag_flush(warnings.diag);
        diag_flush(&passing);
    }
    arena_free(&scratch);
}

void warn_of_share(Warnings warnings, uint64_t part, uint64_t whole, const char *text)
{
    if (part > 0 && whole > 0)
        warn_always(warnings, "%.2f%%(%" PRIu64 "/%" PRIu64 ") %s",
                    (double)part * 100 / (double)whole, part, whole, text);
}
