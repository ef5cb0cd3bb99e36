/* Makes a profile smaller by dropping or merging its cold contexts. */
#ifndef MATCHER_SAMPLE_TRIM_H
#define MATCHER_SAMPLE_TRIM_H
#include "matcher/sample/profile.h"

typedef struct {
    uint64_t cold_count;  /* A record is cold if its total is below this. */
    bool merge;           /* Cut cold contexts to their last frames and merge them back. */
    bool trim;            /* Drop what is cold, or still cold after merging. */
    uint32_t kept_frames; /* How many frames `merge` keeps; at least 1. */
} SampleTrimOptions;

/* Leaves the profile settled. Without `merge`, this serves profiles without contexts too. */
void sample_trim_cold(Arena *arena, SampleProfile *profile, SampleTrimOptions options);
#endif
