/* The programs and libraries of one run, each with its history brought up to date and, once a test
 * loads it, its probed image. Any thread may call these; the first to ask does the work. */
#ifndef HARNESS_AFFECTED_PROGRAMS_H
#define HARNESS_AFFECTED_PROGRAMS_H
#include "harness/affected/history.h"
#include "harness/binary/probes.h"
#include "harness/cache/lookup.h"

/* One build of one file, as one store knows it. */
typedef struct {
    Store *store;
    Str path; /* Real. */
    Digest contents;
    History history; /* Fixed once `programs_find` has returned. */
    Str image_path;  /* With `layout`, fixed once `programs_make_image` has returned true. */
    ProbeLayout layout;

    pthread_mutex_t lock;
    Arena arena;
    bool has_history, has_tried_image;
} Program;

typedef struct {
    Libraries libraries;
    Hasher *hasher;
    Digest relit;
    Str image_folder;
    pthread_mutex_t lock; /* Over what follows. */
    Arena arena;
    StrMap programs;
    int image_error;
} Programs;

/* Call while no other thread uses them. Removes the images. */
void programs_close(Programs *programs);

/* `contents` is the digest of the file's FACT_CONTENTS. If the file cannot be probed, or is no
 * longer the same, the history has an obstacle. */
Program *programs_find(Programs *programs, Store *store, Str path, Digest contents);
bool programs_make_image(Programs *programs, Program *program);

/* Why this file could not be probed when it was last loaded; empty if it could, or never was. */
Str programs_recall_obstacle(Arena *arena, const Store *store, Str path);
#endif
