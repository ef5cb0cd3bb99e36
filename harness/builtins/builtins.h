/* The builtins that read and write streams, and so may stand anywhere in a pipeline. */
#ifndef HARNESS_BUILTINS_BUILTINS_H
#define HARNESS_BUILTINS_BUILTINS_H
#include "base/options.h"
#include "harness/builtins/call.h"

int cat_run(Call *call);
int count_run(Call *call);
int diff_run(Call *call);
/* Of a command line of diff's; none if it has a flag that the builtin lacks. */
StrList diff_find_operands(Arena *arena, StrList args);
/* lit's own echo, which serves outside pipelines. */
int echo_run(Call *call);
/* Prints the environment, sorted. */
int env_run(Call *call);
int filecheck_run(Call *call);
int split_run(Call *call);

/* Reads the call's arguments as getopt would. On a flag that is not among `options`, gives the
 * reason in `problem` and returns false. */
bool builtin_parse_flags(Call *call, const Option *options, void *target, StrList *operands,
                         Str *problem);

/* For a command without flags: prints the help or the version if that alone is asked for. Called
 * through a link it never does, as LLVM's tool would take the word for an operand. */
bool builtin_answer_help(Arena *arena, const CommandSpec *spec, StrList args, int *status);

extern const CommandSpec check_command, split_command, not_command, count_command;
#endif
