/* Cuts one file into the named parts it carries. Touches no files and keeps no state. */
#ifndef HARNESS_BUILTINS_SPLIT_PARSE_H
#define HARNESS_BUILTINS_SPLIT_PARSE_H
#include "base/diag.h"
#include "harness/builtins/call.h"

/* Gives every part, even if some have bad names: those are reported, and false is returned. A text
 * without a separator has no parts, which is no error here. */
bool split_parse(Arena *arena, const Source *source, SplitParts *parts, Diag *diag);
#endif
