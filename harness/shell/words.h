/* What becomes of a command's words when it starts: %{readfile:...} and wildcards. */
#ifndef HARNESS_SHELL_WORDS_H
#define HARNESS_SHELL_WORDS_H
#include "harness/shell/state.h"

/* Moves past the next %{readfile:PATH} in `text`, if there is one. */
bool words_take_readfile(Str *text, Str *before, Str *path);

/* Gives the words with the files' contents in them, or ends the test. */
bool words_read_files(Shell *shell, ShellWords written, ShellWords *words);

/* Adds the absolute paths that the word matches, or else its text. */
void words_add_matches(Shell *shell, const ShellWord *word, StrList *list);
/* The same, but a relative pattern gives relative paths, as in other shells. */
void words_add_relative_matches(Shell *shell, const ShellWord *word, StrList *list);
#endif
