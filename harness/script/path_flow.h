/* Follows a path with awkward bytes through a test's variables, pipes and files, where no quoting
 * of relit's goes with it. A shell that splits it there could act on someone else's file. */
#ifndef HARNESS_SCRIPT_PATH_FLOW_H
#define HARNESS_SCRIPT_PATH_FLOW_H
#include "base/map.h"

/* U+FDD0, a code point that Unicode keeps for a program's own use, marks an awkward byte. In the
 * words below, the byte is replaced by its kind and a number. */
#define PATH_MARK "\xEF\xB7\x90"
/* A blank or a wildcard, which matters even in a variable; any other byte. */
#define PATH_MARK_SPLITS PATH_MARK "s"
#define PATH_MARK_OTHER PATH_MARK "o"
enum { PATH_MARK_DIGITS = 8, PATH_MARK_LENGTH = sizeof PATH_MARK + PATH_MARK_DIGITS };

/* Where a word has such a path from a variable or a command, in double quotes and outside them.
 * Neither byte occurs in UTF-8. */
#define PATH_EXPANDED "\xFE"
#define PATH_SPLIT "\xFF"

typedef struct {
    StrMap variables, files; /* The names of those that hold a path. */
    bool is_unsafe;
} PathFlow;

typedef struct {
    StrList words, inputs, outputs, texts; /* Without their quotes. The last are here-strings. */
    bool gets_path;                        /* On its standard input. */
    bool has_script, script_prints_path;   /* One that it gives to an inner shell as a word. */
} FlowCommand;

/* From the program's name on: without assignments, `env`, `not`, `then` and the like. */
StrList path_flow_skip_prefixes(StrList words);
bool path_flow_is_shell(Str word);

/* `text` is what follows a `$`. */
bool path_flow_starts_with_variable(const PathFlow *flow, Str text);
void path_flow_note_variables(Arena *arena, PathFlow *flow, const FlowCommand *command);
/* Notes the `$0`, `$1` and so on of an inner shell, in place of those of an earlier one. */
void path_flow_set_arguments(Arena *arena, PathFlow *flow, StrList arguments);

/* Notes what the command does with paths. Returns whether it prints one. */
bool path_flow_follow(Arena *arena, PathFlow *flow, const FlowCommand *command);
#endif
