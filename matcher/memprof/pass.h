/* opt's -passes=memprof-use, as far as it goes before it changes any code: matches an indexed
 * profile against a module, and words the result as LLVM does. */
#ifndef MATCHER_MEMPROF_PASS_H
#define MATCHER_MEMPROF_PASS_H
#include "matcher/ir/module.h"
#include "matcher/memprof/options.h"

/* The name that a -pass-remarks pattern has to match. */
#define MEMPROF_PASS_NAME "memprof"

/* Adds what opt would write to standard error to `out`, with the names' bytes as they are, and
 * its errors to `diag`. */
bool memprof_pass_run(Arena *arena, const MemprofPassOptions *options, Str profile_path,
                      const IrModule *module, Buf *out, Diag *diag);
#endif
