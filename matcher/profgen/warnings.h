/* Warnings about the binary and the samples, some of which are given only on request. */
#ifndef MATCHER_PROFGEN_WARNINGS_H
#define MATCHER_PROFGEN_WARNINGS_H
#include "base/diag.h"

typedef struct {
    Diag *diag;
    bool detailed;
} Warnings;

#define warn_always(warnings, ...) diag_warning((warnings).diag, NULL, (Str){0}, __VA_ARGS__)
#define warn_in_detail(warnings, ...) \
    ((warnings).detailed ? warn_always(warnings, __VA_ARGS__) : (void)0)

/* "12.50%(1/8) TEXT", unless either number is 0. */
void warn_of_share(Warnings warnings, uint64_t part, uint64_t whole, const char *text);
#endif
