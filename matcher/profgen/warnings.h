/* Warnings about the binary and the samples, some of which are given only on request. */
#ifndef MATCHER_PROFGEN_WARNINGS_H
#define MATCHER_PROFGEN_WARNINGS_H
#include "base/diag.h"

typedef struct {
    Diag *diag;
    bool detailed;
    bool at_once; /* Print each one, since a long script can have too many to gather. */
} Warnings;

void warn_always(Warnings warnings, const char *format, ...) PRINTF_LIKE(2);
#define warn_in_detail(warnings, ...) \
    ((warnings).detailed ? warn_always(warnings, __VA_ARGS__) : (void)0)

/* "12.50%(1/8) TEXT", unless either number is 0. */
void warn_of_share(Warnings warnings, uint64_t part, uint64_t whole, const char *text);
#endif
