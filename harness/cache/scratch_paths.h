/* Sorts the paths that one test uses by who owns them. Only what lies outside its scratch space is
 * an input. */
#ifndef HARNESS_CACHE_SCRATCH_PATHS_H
#define HARNESS_CACHE_SCRATCH_PATHS_H
#include "base/map.h"

typedef enum {
    PLACE_OUTSIDE,
    PLACE_OWN,    /* Absent when the test starts, so what is there is of its own making. */
    PLACE_RELITS, /* Made by relit for the run, and the same in every run. */
    /* A name that is anyone's to take: in TMPDIR, or beside %t. The first kind is cleared for each
     * run, and the second may hold what earlier runs left. */
    PLACE_FREE_CLEARED,
    PLACE_FREE_KEPT,
} Place;

/* The folders are real paths. One that is empty does not apply. */
typedef struct {
    Str temporary, tmpdir; /* As in Scratch. */
    Str temporary_alias;   /* The first, as tests are told it. */
    Str output_folder;
    Str own_prefix, script_name; /* Of names in the Output folder. */
    bool clears_shared;          /* The test uses %T, and finds nothing there. */
    StrMap claims;               /* The paths of the free names that the test has taken. */
} ScratchPaths;

/* `path` has no links, "." or ".." in it. */
Place scratch_paths_place(const ScratchPaths *scratch_paths, Str path);
/* Whether other tests add to this folder as they run. */
bool scratch_paths_is_common_folder(const ScratchPaths *scratch_paths, Str path);
/* Makes a free name the test's own, with all that comes to lie below it. */
void scratch_paths_claim(ScratchPaths *scratch_paths, Arena *arena, Str path);
/* Removes what the test left under those names, so that a second run starts as the first did. */
void scratch_paths_clear_claims(const ScratchPaths *scratch_paths);
#endif
