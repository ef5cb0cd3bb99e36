/* What the two halves of an audit share: audit.c fits the modules, and findings.c sums up. */
#ifndef MATCHER_STALE_AUDIT_PARTS_H
#define MATCHER_STALE_AUDIT_PARTS_H
#include "matcher/stale/audit.h"
#include "matcher/stale/fit.h"

struct SampleAudit {
    Arena *arena;
    LoadedProfile profile;
    SampleThresholds thresholds;
    IdMap names;       /* The keys of all that the modules define, declare or have inlined. */
    IdMap descriptors; /* Of all the modules, by GUID. */
};

struct SampleModuleFit {
    VEC(FunctionFit) functions; /* The definitions that have a record, in the module's order. */
};
#endif
