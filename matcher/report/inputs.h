/* Where a program's modules come from: a build's commands, files, or both. */
#ifndef MATCHER_REPORT_INPUTS_H
#define MATCHER_REPORT_INPUTS_H
#include "matcher/report/compile_commands.h"
#include "matcher/report/program.h"
#include "matcher/report/report.h"

typedef struct {
    CompileCommands commands;
    StrList files;
    Str clang, llvm_dis; /* Empty unless the user named them. */
    uint32_t threads;
} ProgramInputs;

/* As `program_read`. While compilers run, shows the progress on standard error. Starts no more of
 * them once one has failed. */
bool inputs_read(Arena *arena, const ProgramInputs *inputs, ReportKind kind, Program *program,
                 Diag *diag);
#endif
