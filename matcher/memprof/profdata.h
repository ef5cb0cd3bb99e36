/* The MemProf side of `profmatch profdata merge` and `show`. */
#ifndef MATCHER_MEMPROF_PROFDATA_H
#define MATCHER_MEMPROF_PROFDATA_H
#include "base/options.h"
#include "matcher/memprof/read.h"

typedef struct {
    uint32_t version; /* 0 chooses 3, or 4 if an indexed input has that. */
    bool full_schema;
} MemprofMergeOptions;

/* Fills a MemprofMergeOptions, which starts zeroed. */
extern const Option memprof_merge_options[];

/* Fills `out` with the indexed profile that unites the inputs. Weights have no meaning here. */
bool memprof_merge(Arena *arena, const Source *inputs, size_t count,
                   const MemprofMergeOptions *options, Buf *out, Diag *diag);

/* Adds the profile as YAML, for `show --memory`. */
bool memprof_show(Arena *arena, const Source *input, Buf *out, Diag *diag);
#endif
