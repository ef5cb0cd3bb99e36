/* A sample profile in memory: records of counts by source site, with their inlinees nested in them.
 * Names and frames are borrowed, so they must outlive the profile. Counts saturate. Any number of
 * threads may read a profile that none is changing. */
#ifndef MATCHER_SAMPLE_PROFILE_H
#define MATCHER_SAMPLE_PROFILE_H
#include "base/map.h"
#include "base/saturate.h"
#include "matcher/sample/name.h"
#include "matcher/sample/table.h"

/* The most inlinees within each other, and the most frames of a context. Walks may recurse. */
enum { SAMPLE_MAX_DEPTH = 4096 };

enum {
    SAMPLE_WAS_INLINED = 1,
    SAMPLE_SHOULD_BE_INLINED = 2,
    SAMPLE_COPIED_INTO_BASE = 4,
};

typedef struct SampleRecord SampleRecord;
typedef struct SampleSummary SampleSummary;

typedef struct {
    SampleName name;
    uint64_t count;
} SampleTarget;

typedef struct {
    SampleSite site;
    uint64_t count;
    TABLE(SampleTarget) targets; /* By name. */
} SampleLine;

typedef struct {
    SampleSite site;
    SampleRecord *record;
} SampleInlinee;

/* How often the object of a virtual call had this vtable. */
typedef struct {
    SampleSite site;
    SampleName name;
    uint64_t count;
} SampleVtable;

/* `vec_each` walks the tables. They are in order in all that the readers and transforms return;
 * after building by hand, `sample_profile_settle` makes them so. */
struct SampleRecord {
    SampleName name;
    SampleContext context; /* Empty but in the top-level records of a context profile. */
    uint64_t total, head, checksum;
    uint32_t attributes;
    TABLE(SampleLine) lines;       /* By site. */
    TABLE(SampleInlinee) inlinees; /* By site, then name. */
    TABLE(SampleVtable) vtables;   /* By site, then name. */
};

typedef VEC(SampleRecord *) SampleRecords;

/* Whoever builds a profile sets these before adding records. */
typedef struct {
    bool has_contexts;
    bool probe_based;
    bool preinlined; /* Some record should be inlined. */
    bool flow_sensitive;
    bool partial;   /* A function without samples may still be hot. */
    bool md5_names; /* Top-level records are then told separated by their GUIDs. */
} SampleTraits;

/* A zeroed profile is empty. */
typedef struct {
    SampleTraits traits;
    SampleRecords records; /* The top-level ones, in the order of their arrival. */
    IdMap index;
    StrList symbols; /* The profile symbol list, in any order and perhaps with repeats. */
} SampleProfile;

/* Each of these finds its entry or adds an empty one. Records never move. A line or a count moves
 * when its table next grows. A context's frames are copied when its record is added. */
SampleRecord *sample_add_function(Arena *arena, SampleProfile *profile, SampleName name);
SampleRecord *sample_add_context(Arena *arena, SampleProfile *profile, SampleContext context);
SampleRecord *sample_add_inlinee(Arena *arena, SampleRecord *caller, SampleSite site,
                                 SampleName name);
SampleLine *sample_add_line(Arena *arena, SampleRecord *record, SampleSite site);
SampleTarget *sample_add_target(Arena *arena, SampleLine *line, SampleName name);
SampleVtable *sample_add_vtable(Arena *arena, SampleRecord *record, SampleSite site,
                                SampleName name);
/* The top-level record with the context of `model`, or with its name if it has none. */
SampleRecord *sample_add_like(Arena *arena, SampleProfile *profile, const SampleRecord *model);

/* Each of these gives NULL if there is no such entry. A function is not found by name in a context
 * profile. Top-level records with MD5 names are found by their real names too. */
SampleRecord *sample_find_function(const SampleProfile *profile, SampleName name);
SampleRecord *sample_find_context(const SampleProfile *profile, SampleContext context);
SampleRecord *sample_find_inlinee(const SampleRecord *caller, SampleSite site, SampleName name);
SampleLine *sample_find_line(const SampleRecord *record, SampleSite site);
SampleTarget *sample_find_target(const SampleLine *line, SampleName name);

typedef struct {
    const SampleInlinee *items;
    size_t len;
} SampleInlineeRun;

typedef struct {
    const SampleVtable *items;
    size_t len;
} SampleVtableRun;

/* What a settled record has at one site, by name. */
SampleInlineeRun sample_inlinees_at(const SampleRecord *caller, SampleSite site);
SampleVtableRun sample_vtables_at(const SampleRecord *record, SampleSite site);
/* Whether this item of the caller's table is the last at its site. */
bool sample_ends_site(const SampleRecord *caller, const SampleInlinee *inlinee);

/* Puts every table in order, at every depth. */
void sample_record_settle(SampleRecord *record);
void sample_profile_settle(SampleProfile *profile);

/* Makes these the top-level records. No two may have the same name or context. */
void sample_profile_set_records(Arena *arena, SampleProfile *profile, SampleRecords records);

/* A copy of the list of top-level records. */
SampleRecords sample_profile_records(Arena *arena, const SampleProfile *profile);
/* The same in output order: by falling total, then by name or context. */
SampleRecords sample_profile_sorted(Arena *arena, const SampleProfile *profile);

/* The symbol list, sorted and without repeats. */
StrList sample_profile_symbols(Arena *arena, const SampleProfile *profile);

/* How often a settled record was probably entered, judging by its first site. */
uint64_t sample_entry_estimate(const SampleRecord *record, bool has_contexts);

/* Adds the record's context without brackets, or else its name. */
void sample_record_add_label(Buf *out, const SampleRecord *record);
/* The same as the whole contents of `room`, followed by a NUL. */
Str sample_record_label(Buf *room, const SampleRecord *record);
#endif
