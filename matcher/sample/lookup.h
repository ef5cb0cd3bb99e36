/* Finds the record for a function of the IR, and follows an instruction's inline stack from it. */
#ifndef MATCHER_SAMPLE_LOOKUP_H
#define MATCHER_SAMPLE_LOOKUP_H
#include "matcher/sample/remapper.h"

/* All but `profile`, which must be settled, may be NULL. Names are canonical already. */
typedef struct {
    const SampleProfile *profile;
    /* The profile's name for a function that was found to be renamed, or an empty slice. */
    Str (*profile_name)(void *context, Str name);
    /* Where a site of today's code lies in this record. */
    SampleSite (*profile_site)(void *context, const SampleRecord *record, SampleSite site);
    void *context;
    const SampleRemapper *remapper;
} SampleLookup;

/* A top-level record. Tries the name, what it was renamed from, and what that remaps to. */
const SampleRecord *sample_lookup_function(const SampleLookup *lookup, Str name);

/* The inlinee for a call, by the same three names. An indirect call has an empty name, and takes
 * the inlinee with the largest total. NULL if there is none, or if `caller` is NULL; so a stack is
 * followed by one call for each frame, from the outside in. */
const SampleRecord *sample_lookup_call(const SampleLookup *lookup, const SampleRecord *caller,
                                       SampleSite site, Str callee);
#endif
