/* FileCheck as a command: its arguments, and what a call leaves behind for relit's own displays. */
#ifndef HARNESS_BUILTINS_FILECHECK_H
#define HARNESS_BUILTINS_FILECHECK_H
#include "base/options.h"
#include "harness/check/filter.h"
#include "harness/check/run.h"

/* In the order of the flags' values. */
typedef enum { DUMP_NEVER, DUMP_FAIL, DUMP_ALWAYS, DUMP_HELP } FileCheckDump;

typedef struct {
    CheckOptions options;
    Str check_path; /* As written. `ptr` is NULL if none was named. */
    Str input_path; /* As written; "-" for standard input. */
    bool allow_empty, verbose, very_verbose, color;
    FileCheckDump dump;
    FileCheckFilter dump_filter;
    uint32_t dump_context;
    ParsedOptions parsed;
} FileCheckArguments;

extern const OptionGroup filecheck_option_groups[];

/* `args` are the words after the program's name, with any response files already expanded. */
bool filecheck_parse_arguments(Arena *arena, Str program, StrList args,
                               FileCheckArguments *arguments, Diag *diag);

/* Lives in the call's arena. A call that got as far as reading its check file leaves one. */
typedef struct CheckReport {
    FileCheckArguments arguments;
    const CheckFile *file;     /* `source.text` is the file byte for byte. */
    const CheckResult *result; /* NULL if the file is invalid, or the input missing or empty. */
    Str original_input;        /* Before its blanks were rewritten; empty if it was very large. */
} CheckReport;
#endif
