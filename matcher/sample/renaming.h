/* Gives functions other names, by a file of lines "OLD NEW". */
#ifndef MATCHER_SAMPLE_RENAMING_H
#define MATCHER_SAMPLE_RENAMING_H
#include "base/diag.h"
#include "matcher/sample/merge.h"

typedef struct {
    StrMap by_text; /* The values point to the new names, as Str. */
    IdMap by_guid;
    bool to_md5; /* Every name is then replaced by its MD5. */
} SampleRenaming;

/* `renaming` starts zeroed, and borrows from the source. The first line for a name counts. */
bool sample_renaming_parse(Arena *arena, const Source *source, SampleRenaming *renaming,
                           Diag *diag);

/* Fills `copy`, which starts zeroed, with the record under the new names of its function, frames,
 * inlinees and call targets. Entries that come to share a name add up. */
SampleMergeResult sample_record_rename(Arena *arena, const SampleRenaming *renaming,
                                       const SampleRecord *record, SampleRecord *copy);
#endif
