/* The space that tests write in: the Output folders, and one temporary folder for the run. */
#ifndef HARNESS_EXEC_SCRATCH_H
#define HARNESS_EXEC_SCRATCH_H
#include "base/diag.h"
#include "harness/builtins/stand_ins.h"
#include "harness/model/test.h"

#include <pthread.h>

typedef struct {
    Str temporary; /* Private to this run, and removed at its end. */
    Str tmpdir;    /* In it: the tests' TMPDIR. */
    Arena arena, listings;
    StrMap claims;  /* By the folder that was claimed. */
    StrMap folders; /* Those in use, each with what earlier runs left in it. */
    pthread_mutex_t lock;
    StandInFiles stand_ins;
} Scratch;

/* Makes the temporary folder in `parent`, or if that is empty in TMPDIR. */
bool scratch_open(Scratch *scratch, Str parent, Diag *diag);
void scratch_close(Scratch *scratch);

/* Gives a folder in which each tool of this set of stand-ins is a link to relit. Call before the
 * workers start. Returns 0 or an errno value. */
int scratch_make_links(Scratch *scratch, unsigned tools, Str *folder);

/* Reserves the test's Output folder, by a lock in `*folder`. While another run holds that, this one
 * gets a folder of its own below. Call before the workers start. Returns 0 or an errno value. */
int scratch_claim(Scratch *scratch, Arena *arena, const Test *test, Str *folder);

/* The folder of the test's %t. Makes nothing. */
Str scratch_output_folder(const Scratch *scratch, Arena *arena, const Test *test);

typedef enum {
    CLEAN_OWN = 0,
    CLEAN_SHARED = 1, /* The test uses %T, so what tests made there under other names goes too. */
} CleanScope;

/* Whether this name in an Output folder is no test's own, nor relit's. */
bool scratch_is_shared_name(Str name);

/* Makes the folder, and removes what any earlier run of the test left in it. Any thread may call
 * this. Returns 0 or an errno value. */
int scratch_clean(Scratch *scratch, Arena *arena, Str output_folder, Str test_file_name,
                  CleanScope scope);

/* Whether the folder holds shared names that no test is known to have made. They are never removed.
 */
bool scratch_has_foreign_files(Scratch *scratch, Str output_folder);

/* Records what tests have made, and makes the next cleaning list each folder anew. Call while no
 * worker runs. */
void scratch_forget(Scratch *scratch);
#endif
