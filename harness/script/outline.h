/* What a test would run, found without running it. Both branches of each %if count, and so do the
 * commands inside `sh -c`. */
#ifndef HARNESS_SCRIPT_OUTLINE_H
#define HARNESS_SCRIPT_OUTLINE_H
#include "harness/script/expand.h"

typedef struct {
    const ShellCommand *command;
    const ShellCommand *upstream; /* The one before it in its pipeline; NULL for the first. */
    StrList args;                 /* Without any `env` and `not` before them; at least one. */
    Str cwd;
    size_t line;
    bool is_negated;
    bool is_nested; /* Run by another shell than the test's. */
} OutlineCommand;

typedef struct {
    const Test *test;
    Source source;
    Script script;
    Str output_folder;
    VEC(OutlineCommand) commands; /* One that several branches share is listed for each. */
    bool is_complete;             /* False if a line could not be expanded or parsed. */
} Outline;

/* Returns false, with the reason, if the file or its keywords cannot be read. */
bool outline_read(Arena *arena, const Test *test, Outline *outline, Diag *diag);

typedef enum { ABSOLUTE_WORDS, ALL_WORDS } PathWords;

/* Each absolute path that a word may stand for, outside the output folder. Many will not exist. */
StrList outline_paths(Arena *arena, const Outline *outline, PathWords words);

/* Whether the command's name, without its folder, is among the space-separated names. */
bool outline_command_is(const OutlineCommand *command, const char *names);
#endif
