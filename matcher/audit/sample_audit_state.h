/* What the steps of a sample audit share. */
#ifndef MATCHER_AUDIT_SAMPLE_AUDIT_STATE_H
#define MATCHER_AUDIT_SAMPLE_AUDIT_STATE_H
#include "matcher/audit/sample_audit.h"
#include "matcher/audit/sample_sites.h"

typedef struct {
    const IrModule *ir;
    FunctionTable table;
    bool *llvm_finds_rename; /* By function. */
    IdMap former_keys;       /* Of its renamed functions, by the key of their selected name. */
    FitRules rules;
    VEC(FunctionFit) definitions;
    VEC(FunctionCode) inlinees; /* The functions that it does not define. */
    IdMap codes;                /* Of both, by the key of the profile's name. */
} AuditedModule;

struct SampleAudit {
    Arena *arena;
    LoadedProfile profile;
    SampleThresholds thresholds;
    AuditSettings settings;
    VEC(AuditedModule) modules;
    IdMap names;       /* The keys of all that the modules define, declare or have inlined. */
    IdMap former_keys; /* As in a module, for the functions that other modules can call. */
};
#endif
