/* Edits to a suite's files that can be tried before they are made. Until `trial_apply`, the edited
 * texts exist only in the run's temporary folder, so a kill leaves the user's files as they were.
 *
 * Builtins and redirects read a draft in place of its file, by whatever name they reach it. Other
 * programs see only the draft of the test itself, through %s. So a run in a trial predicts a
 * verdict, and only a plain run after `trial_apply` gives one. A trial belongs to one thread. */
#ifndef HARNESS_EXEC_TRIAL_H
#define HARNESS_EXEC_TRIAL_H
#include "harness/builtins/fs.h"
#include "harness/exec/scratch.h"
#include "harness/os/guardian.h"

typedef struct {
    Str path;            /* With its links followed. */
    Str original, text;  /* `ptr` is NULL for no file. */
    Str copy;            /* The temporary file that holds `text`. */
    Str existing_folder; /* The nearest above `path` that was there before. */
    bool is_applied;
} Draft;

typedef struct {
    FsObserver observer; /* For the AttemptMode of a run in the trial. */
    Arena *arena;
    const Scratch *scratch;
    Str folder; /* Made by the first edit. */
    VEC(Draft) drafts;
    StrMap linked_folders;
    Guardian guardian;
} Trial;

/* The trial must not move, and must be closed before its arena ends. */
void trial_open(Trial *trial, Arena *arena, const Scratch *scratch);
void trial_close(Trial *trial);

/* Functions that return a Str give their trouble in words, or an empty slice. */

/* Drafts `text` for the file, which holds `original`. That is ignored if the file has a draft. */
Str trial_edit(Trial *trial, Str path, Str original, Str text);

/* `path` is absolute. NULL if the file has no draft. */
Draft *trial_find(const Trial *trial, Str path);
bool draft_is_changed(const Draft *draft);

/* The test as it is read and run in the trial. Call it again after each edit. */
Str trial_test(Trial *trial, const Test *test, const Test **tried);
/* The path that a run outside the trial would have used. */
Str trial_original_path(const Trial *trial, Str path);

/* Writes all drafts to their files, by rename, or none if someone has changed a file meanwhile.
 * If relit is killed before the trial is closed, the files are put back. */
Str trial_apply(Trial *trial);
/* Undoes that, but for files that someone has changed since. */
Str trial_revert(Trial *trial);
#endif
