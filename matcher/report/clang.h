/* Has a build's own clang print a module as it is when the profile is matched: after the early
 * passes, and before any that the profile steers. Writes none of the build's files. */
#ifndef MATCHER_REPORT_CLANG_H
#define MATCHER_REPORT_CLANG_H
#include "matcher/ir/reader.h"
#include "matcher/report/compile_commands.h"
#include "matcher/report/report.h"

/* The build's command, changed to print the module. `compiler` replaces its first word unless it is
 * empty. */
StrList clang_print_command(Arena *arena, const CompileCommand *command, ReportKind kind,
                            Str compiler);

/* Runs that command. A file to which the compiler applies no profile gives a warning and an empty
 * module. Any thread may call it. */
bool clang_read_module(Arena *arena, const CompileCommand *command, ReportKind kind, Str compiler,
                       IrModule *module, Diag *diag);
#endif
