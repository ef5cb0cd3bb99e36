/* Matches a profile against a module as LLVM does, quirks included. Does no I/O. */
#ifndef MATCHER_STALE_MATCH_H
#define MATCHER_STALE_MATCH_H
#include "matcher/sample/lookup.h"
#include "matcher/stale/options.h"
#include "matcher/stale/roster.h"
#include "matcher/stale/trace.h"

typedef struct {
    SampleThresholds thresholds;
    bool salvage_sites, salvage_names, load_on_demand;
    Trace *trace;
} MatchSettings;

typedef enum { SITE_MATCHED, SITE_MISMATCHED, SITE_RECOVERED } SiteState;

/* What became of a function's sites. Functions with one selected name share it, and it serves the
 * records of that name; so, as in LLVM, none serves the records of a renamed function. */
typedef struct {
    IdMap states; /* Of the profile's calls, for `sites_state`. */
    IdMap moves;  /* From the code's sites to the profile's, where they differ. */
} FunctionSites;

/* The renames are in the roster. */
typedef struct {
    Roster *roster;
    MatchSettings settings;
    SampleRemapper *remapper; /* May be NULL. */
    IdMap sites;              /* For `match_sites`. */
} SampleMatch;

void match_run(Arena *arena, SampleMatch *match);

/* NULL if no function of the record's name was matched. */
const FunctionSites *match_sites(const SampleMatch *match, const SampleRecord *record);

/* A site without a call counts as matched. */
SiteState sites_state(const FunctionSites *sites, SampleSite site);

/* Finds records through the match's renames and moves. */
SampleLookup match_lookup(SampleMatch *match);
#endif
