/* MemProf profiles in LLVM's indexed format, versions 2 to 4. A reader decodes only the records
 * that it is asked for, since one module needs few of a program's. Errors are in LLVM's words
 * where it has any. */
#ifndef MATCHER_MEMPROF_INDEXED_H
#define MATCHER_MEMPROF_INDEXED_H
#include "base/diag.h"
#include "matcher/memprof/profile.h"

enum { MEMPROF_OLDEST_VERSION = 2, MEMPROF_DEFAULT_VERSION = 3, MEMPROF_NEWEST_VERSION = 4 };

typedef struct MemprofIndex MemprofIndex;

bool memprof_indexed_detect(Str contents);

/* NULL after an error. The index borrows the source's text, and reports to `diag` from then on. */
MemprofIndex *memprof_index_open(Arena *arena, const Source *source, Diag *diag);

/* These return false if the file is damaged. A record is NULL if the function has none; it lives in
 * `arena`, and its stacks as long as the index. */
bool memprof_index_find(Arena *arena, MemprofIndex *index, uint64_t guid,
                        const MemprofRecord **record);
bool memprof_index_guids(Arena *arena, MemprofIndex *index, MemprofIds *guids);
bool memprof_index_read_all(MemprofIndex *index, MemprofProfile *profile);

/* The summary that the file stores, or NULL. */
const MemprofSummary *memprof_index_summary(const MemprofIndex *index);
/* Whether the file also holds the counters of an instrumented run. */
bool memprof_index_has_counters(const MemprofIndex *index);

/* Writes the profile's `version` and `schema` into `out`, which must be empty. */
bool memprof_indexed_write(const MemprofProfile *profile, Buf *out, Diag *diag);
#endif
