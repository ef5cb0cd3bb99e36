/* Chooses a profile's top-level records by their names. */
#ifndef MATCHER_SAMPLE_FILTER_H
#define MATCHER_SAMPLE_FILTER_H
#include "base/diag.h"
#include "matcher/sample/profile.h"

/* Leaves the records whose name or context `wanted` matches and `unwanted` does not. Each is a
 * POSIX extended expression, or empty to leave the choice to the other. One that starts with "?" is
 * a Microsoft mangling, and is taken literally. An MD5 name is also matched by its whole text. */
bool sample_filter(Arena *arena, SampleProfile *profile, Str wanted, Str unwanted, Diag *diag);
#endif
