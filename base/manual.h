/* Man pages and shell completions, written from the same tables as --help. */
#ifndef BASE_MANUAL_H
#define BASE_MANUAL_H
#include "base/options.h"

typedef struct {
    /* What applies when no command is named. The first word of its name is the program's. */
    const CommandSpec *program;
    const CommandSpec *const *commands; /* Ends with NULL, and may hold `program` too. */
} Manual;

/* The fields of a program's `manual` command, but for `run`. */
#define MANUAL_COMMAND(program_name)                                              \
    .name = program_name " manual", .operands = "man|bash|zsh",                   \
    .summary = "Print the man page, or a shell's completion script",              \
    .description = "'make install' puts all three where man, bash and zsh look.", \
    .style = STYLE_GNU

/* Runs that command, whose spec is `self`, and returns the exit status. */
int manual_run(Arena *arena, const Manual *manual, const CommandSpec *self, StrList args);

void manual_add_page(Buf *out, const Manual *manual);
void manual_add_bash_completion(Buf *out, const Manual *manual);
void manual_add_zsh_completion(Buf *out, const Manual *manual);

Str manual_program_name(const Manual *manual);
#endif
