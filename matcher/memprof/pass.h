/* opt's -passes=memprof-use, as far as it goes before it changes any code: matches an indexed
 * profile against a module, and words the result as LLVM does. */
#ifndef MATCHER_MEMPROF_PASS_H
#define MATCHER_MEMPROF_PASS_H
#include "matcher/ir/module.h"
#include "matcher/memprof/options.h"

/* The name that a -pass-remarks pattern has to match. */
#define MEMPROF_PASS_NAME "memprof"

/* Adds all that opt would write to standard error to `diag`. Returns false if opt would fail. */
bool memprof_pass_run(Arena *arena, const MemprofPassOptions *options, const Source *profile,
                      const IrModule *module, Diag *diag);
#endif
