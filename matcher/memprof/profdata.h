/* The MemProf side of `profmatch profdata merge` and `show`. */
#ifndef MATCHER_MEMPROF_PROFDATA_H
#define MATCHER_MEMPROF_PROFDATA_H
#include "base/options.h"

typedef struct {
    uint32_t version; /* 0 chooses 3, or 4 if the inputs hold what only that has room for. */
    bool full_schema;
} MemprofMergeOptions;

/* Fills a MemprofMergeOptions, which starts zeroed. */
extern const Option memprof_merge_options[];

/* Whether a file's contents are for the two functions below rather than a sample profile: YAML,
 * or one of LLVM's indexed or raw instrumentation formats. */
bool memprof_is_profile(Str contents);

/* Adds the indexed profile that holds the data of all the inputs. Weights have no meaning here. */
bool memprof_merge(Arena *arena, const Source *inputs, size_t count,
                   const MemprofMergeOptions *options, Buf *out, Diag *diag);

/* Adds the profile as YAML, for `show --memory`. */
bool memprof_show(Arena *arena, const Source *input, Buf *out, Diag *diag);
#endif
