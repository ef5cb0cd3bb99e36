/* The sorted table of all names in a profile, by whose indices the binary formats refer to them. */
#ifndef MATCHER_SAMPLE_NAME_TABLE_H
#define MATCHER_SAMPLE_NAME_TABLE_H
#include "matcher/sample/profile.h"

typedef struct {
    VEC(SampleName) names;
    StrMap index_of_text;
    IdMap index_of_md5;
} SampleNameTable;

/* Has the names of functions, frames, inlinees and call targets, and perhaps of vtables. */
SampleNameTable sample_name_table(Arena *arena, const SampleProfile *profile, bool with_vtables);

/* The name must be in the table. */
uint64_t sample_name_index(const SampleNameTable *table, SampleName name);
#endif
