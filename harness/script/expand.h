/* Turns a test's steps into the lines that a shell runs: %if, DEFINE and all substitutions. */
#ifndef HARNESS_SCRIPT_EXPAND_H
#define HARNESS_SCRIPT_EXPAND_H
#include "harness/model/test.h"
#include "harness/script/script.h"
#include "harness/script/shell_parse.h"

enum { EXPAND_MAX_LINE_BYTES = 16 << 20 };

typedef struct {
    ShellLines lines;
    bool uses_output_folder; /* Through %T or its kin. */
} Expansion;

/* `output_folder` is the value of %T, in which %t lies. Asks the file system only where links
 * lead, and only for the `:real` forms. */
bool script_expand(Arena *arena, const Test *test, const Source *source, const Script *script,
                   Str output_folder, Expansion *expansion, Diag *diag);
#endif
