/* Matches a profile against a module as LLVM does, quirks included. Does no I/O. */
#ifndef MATCHER_STALE_MATCH_H
#define MATCHER_STALE_MATCH_H
#include "matcher/sample/lookup.h"
#include "matcher/stale/function_table.h"
#include "matcher/stale/thresholds.h"
#include "matcher/stale/trace.h"

typedef struct {
    SampleThresholds thresholds;
    bool salvage_sites, salvage_names, load_on_demand;
    Trace *trace;
} MatchSettings;

typedef enum { SITE_MATCHED, SITE_MISMATCHED, SITE_RECOVERED } SiteState;

/* What became of a function's sites. It is stored under the function's selected name and looked up
 * by a record's name. So, as in LLVM, the counts of staleness miss a renamed function's states. */
typedef struct {
    IdMap states; /* Of the profile's calls, for `sites_state`. */
    IdMap moves;  /* From the code's sites to the profile's, where they differ. */
} FunctionSites;

/* The renames are in the table. */
typedef struct {
    FunctionTable *table;
    MatchSettings settings;
    SampleRemapper *remapper; /* May be NULL. */
    IdMap sites;              /* For `match_sites`. */
    IdMap renamed_sites;      /* Those of the renamed functions again, by their former names. */
} SampleMatch;

void match_run(Arena *arena, SampleMatch *match);

/* NULL if no function of the record's name was matched. */
const FunctionSites *match_sites(const SampleMatch *match, const SampleRecord *record);

/* A site without a call counts as matched. */
SiteState sites_state(const FunctionSites *sites, SampleSite site);

/* Finds records through the match's renames and moves. Unlike in LLVM 22, a renamed function's
 * moves apply to the records of its former name. */
SampleLookup match_lookup(SampleMatch *match);
#endif
