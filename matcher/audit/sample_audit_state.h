/* What the two halves of an audit share: audit.c fits the modules, and findings.c sums up. */
#ifndef MATCHER_AUDIT_SAMPLE_AUDIT_STATE_H
#define MATCHER_AUDIT_SAMPLE_AUDIT_STATE_H
#include "matcher/audit/sample_audit.h"
#include "matcher/audit/sample_sites.h"

struct SampleAudit {
    Arena *arena;
    LoadedProfile profile;
    SampleThresholds thresholds;
    IdMap names;       /* The keys of all that the modules define, declare or have inlined. */
    IdMap descriptors; /* The GUIDs that the modules describe. */
    IdMap checksums;   /* The same, each combined with its checksums by `audit_checksum_key`. */
};

struct SampleModuleFit {
    VEC(FunctionFit) functions; /* The definitions that have a record, in the module's order. */
    IdMap origins;              /* Of what it defines or has inlined, by the key of the name. */
};

/* Tells apart functions of one name, such as static ones, and unites the copies of an inline one.
 */
uint64_t audit_origin(const IrSubprogram *subprogram);

static inline uint64_t audit_checksum_key(uint64_t guid, uint64_t checksum)
{
    return guid ^ checksum;
}
#endif
